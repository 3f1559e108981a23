"""Finding the chapters, running them, copying them, and binding them into a book."""
