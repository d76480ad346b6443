"""Handling of users' text: masking, sizing, splitting and wording."""
