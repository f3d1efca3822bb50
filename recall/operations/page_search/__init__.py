"""Searches for a person who is typing in the page, and not for a model."""
