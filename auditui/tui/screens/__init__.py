"""Screens that open over the steps."""
