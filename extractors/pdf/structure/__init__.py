"""What is known of a page from the whole document: headings, running lines and contents."""
