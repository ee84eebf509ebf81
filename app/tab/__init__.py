"""One lab's tab."""
