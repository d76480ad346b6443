"""Writes scripted conversations in each agent's own format."""
