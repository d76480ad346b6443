"""Builders of homes, and ways to audit them."""
