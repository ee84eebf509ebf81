"""Saved work: its formats, the migrations between them, and safe writing."""
