"""Lectures: the stage, the slides, and the editor of scenes."""
