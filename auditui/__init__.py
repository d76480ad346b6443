"""A token audit for AI agents."""

__version__ = "0.1.0"
