"""The one renderer: it draws a Figure on the screen, in a file or in a report."""
