"""Draws a page or a picture for a person or a model to look at."""
