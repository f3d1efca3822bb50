"""What text does this picture show? Importing this package loads no engine."""
