"""Makes the image of one place in a file, in a worker. `show.show` is the entry point."""
