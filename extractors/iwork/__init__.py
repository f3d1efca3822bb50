"""Readers for Apple Pages, Numbers and Keynote."""
