"""What one compaction costs on an agent."""

from msgspec import Struct


class Compaction(Struct, frozen=True):
    summary: float
    """Tokens of output."""
    restart: float
    """The next prompt, which misses the cache."""
    reread: float
    """Tokens of files that the agent opens again, over so many `steps`."""
    steps: float
    cached_requests: float = 1
    uncached_requests: float = 0
    """Requests that carry the whole context to write the summary."""
    kept_share: float = 0
    """The share of the ceiling that is left, where the agent keeps its newest messages."""
    only_between_runs: bool = False
