"""The dialogs of a class's work: setting it, starting it, its key and its marks."""
