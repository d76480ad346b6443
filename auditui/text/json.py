"""JSON of no fixed shape. Both directions work on bytes, and bad input raises `ValueError`."""

import sys

if sys.version_info >= (3, 15):  # orjson has no wheels for it
    from msgspec.json import decode as loads
    from msgspec.json import encode as dumps
else:
    from orjson import dumps, loads

__all__ = ["dumps", "loads"]
