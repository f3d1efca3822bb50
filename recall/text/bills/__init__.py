"""Finds the total of a receipt, bill or invoice in its passages. It begins in amount.py."""
