"""A token audit for AI agents."""

__version__ = "0.2.0"
