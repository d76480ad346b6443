"""Saved audits, what became of their fixes, and the daily status."""
