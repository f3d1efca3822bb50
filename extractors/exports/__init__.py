"""Reads what chat and note programs export, as dated messages and notes."""
