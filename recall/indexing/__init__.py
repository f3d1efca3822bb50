"""What changed, and who reads it? The walk, the workers and the budget."""
