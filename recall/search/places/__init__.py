"""Chooses the places inside one document that answer a query best."""
