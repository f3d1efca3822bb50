"""What is kept of conversations, and how is it folded into the notes? Not imported while off."""
