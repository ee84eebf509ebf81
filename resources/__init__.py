"""Files that ship with the program: example data, lessons, translations and the icon."""

from pathlib import Path

FOLDER = Path(__file__).parent
