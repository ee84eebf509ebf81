"""Makes the checkout's folders importable as practilab.* in an editable install."""

from pathlib import Path

__path__ = [str(Path(__file__).parents[2])]
