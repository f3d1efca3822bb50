"""The words of a page, and where each stands."""
