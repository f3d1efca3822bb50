"""What counts as the same word, and where is a text cut? Pure functions with no I/O."""
