"""The main window, and what acts on it as a whole."""
