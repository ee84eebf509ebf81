"""Threads, processes, the language, undo and recovery. There are no widgets here."""
