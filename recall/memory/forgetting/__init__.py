"""Deletes turns, corrects claims, and keeps either from coming back."""
