"""`recall doctor`: checks that change nothing, and that load with no dependency installed."""
