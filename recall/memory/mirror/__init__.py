"""Copies Hermes's own memory to the owner's pages, and keeps the copy current.

Start at run.py.
"""
