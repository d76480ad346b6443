"""Values from nested settings and records, whose shape cannot be trusted."""

from typing import Any

_LARGEST_NUMBER = 1e15


def dig(data: Any, *keys: str) -> Any:
    """A nested value, or None where the path ends early or meets something that is not a table."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table(data: Any, *keys: str) -> dict[str, Any]:
    value = dig(data, *keys)
    return value if isinstance(value, dict) else {}


def array(data: Any, *keys: str) -> list[Any]:
    value = dig(data, *keys)
    return value if isinstance(value, list) else []


def string(data: Any, *keys: str) -> str:
    value = dig(data, *keys)
    return value if isinstance(value, str) else ""


def strings(data: Any, *keys: str) -> list[str]:
    return [value for value in array(data, *keys) if isinstance(value, str)]


def number(data: Any, *keys: str) -> float:
    """0 for anything that is not a plausible amount."""
    value = dig(data, *keys)
    return value if isinstance(value, int | float) and 0 <= value < _LARGEST_NUMBER else 0


def merged(*tables: dict[str, Any]) -> dict[str, Any]:
    """Layers of settings, weakest first."""
    result: dict[str, Any] = {}
    for layer in tables:
        for key, value in layer.items():
            below = result.get(key)
            result[key] = merged(below, value) if isinstance(below, dict) and isinstance(value, dict) else value
    return result
