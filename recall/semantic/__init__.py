"""What does a passage mean? Vectors from a small model. Nothing here is loaded while it is off."""
