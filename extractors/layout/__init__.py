"""Reads positioned words as a person does: down each column, and along each row of a table."""
