"""The measures of a report's page, shared by both formats. Lengths are in millimetres and type in points."""

from practilab.app.plot.export import Sheet
from practilab.app.system.language import tr
from practilab.core.framework.scene import Table

WIDTH, HEIGHT = 210, 297
LEFT, RIGHT, TOP, BOTTOM = 30, 10, 20, 20
TEXT_WIDTH = WIDTH - LEFT - RIGHT
FONT = "Times New Roman"
TYPE_SIZE, NOTE_SIZE = 14, 11
FIGURE = Sheet(TEXT_WIDTH, 90, scale=1.15)
_MM_PER_LETTER_POINT = 0.19


def table_texts(table: Table) -> list[list[str]]:
    return [[tr(cell, table.digits) for cell in row] for row in (table.columns, *table.rows)]


def table_layout(texts: list[list[str]]) -> tuple[int, list[float]]:
    """The largest type in which no word or number is broken, and each column's width."""
    longest = [
        max(len(word) for text in column for word in text.split() or [""]) + 2 for column in zip(*texts, strict=True)
    ]
    wanted = [max(map(len, column)) + 2 for column in zip(*texts, strict=True)]
    size = max(7, min(12, int(TEXT_WIDTH / _MM_PER_LETTER_POINT / sum(longest))))
    spare = max(TEXT_WIDTH / _MM_PER_LETTER_POINT / size - sum(longest), 0)
    extra = sum(wanted) - sum(longest)
    letters = [
        least + min(spare / (extra or 1), 1) * (most - least) for least, most in zip(longest, wanted, strict=True)
    ]
    return size, [TEXT_WIDTH * each / sum(letters) for each in letters]
