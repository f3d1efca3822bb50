"""The answers and ticks of a form, placed beside their labels."""
