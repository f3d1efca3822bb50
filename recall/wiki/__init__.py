"""What does a page's Markdown mean? Pure functions, imported only while notes are on."""
