"""Finds and ranks single turns and claims."""
