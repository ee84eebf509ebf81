"""The window and the command line. Nothing here does statistics."""
