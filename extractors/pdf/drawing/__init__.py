"""What is drawn on a page besides text: rules, charts and lines through words."""
