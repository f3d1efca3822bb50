"""Prepares a document for a person to look at: its text line by line, and its pages."""
