"""What does each of the library's operations do? One module each, over the layers below."""
