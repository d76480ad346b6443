"""Finding, streaming and caching files, with no knowledge of what is in them."""
