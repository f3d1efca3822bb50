"""What do the operations add while notes are on? Not imported while they are off."""
