"""Copies an attachment or archive member out of its file, inside a worker."""
