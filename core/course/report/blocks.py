"""The kinds of block that a report is made of."""

from dataclasses import dataclass

from practilab.core.base.text import Text
from practilab.core.framework.scene import Figure, Prose, Table


@dataclass(frozen=True)
class Cover:
    """The title page, from top to bottom. `people` stand at the right, and the rest is centred."""

    top: tuple[Text, ...]
    title: tuple[Text, ...]
    middle: tuple[Text, ...]
    people: tuple[Text, ...]
    bottom: Text


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int = 1


@dataclass(frozen=True)
class Diagram:
    """A block diagram: stages that follow one another."""

    stages: tuple[Text, ...]


@dataclass(frozen=True)
class Captioned:
    """The caption goes above a table and below anything else. The note, in small print, stays on its page."""

    content: Figure | Diagram | Table
    caption: Text
    note: Text = ""


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: Text


@dataclass(frozen=True)
class Anchor:
    """A place that the preview can turn to. Nothing is printed for it."""

    name: str | int


Block = Anchor | Cover | Heading | Prose | Captioned | Note
