"""Finds the total of a receipt, bill or invoice in its passages. `amount.amount_of` is the way in."""
