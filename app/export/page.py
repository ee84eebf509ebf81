"""The measures of a report's page, shared by both formats. Lengths are in millimetres and type in points."""

from practilab.app.export.paper_text import width_of
from practilab.app.plot.export import Sheet
from practilab.app.system.language import tr
from practilab.core.base.text import Text
from practilab.core.framework.scene import Figure, Math, Strong, Table

WIDTH, HEIGHT = 210, 297
LEFT, RIGHT, TOP, BOTTOM = 30, 10, 20, 20
TEXT_WIDTH = WIDTH - LEFT - RIGHT
TYPE_SIZE, TITLE_SIZE, NOTE_SIZE = 14, 16, 11
INDENT, LINE_SPACING = 12.5, 1.5
GAP = 2.0
"""Around a caption or a formula. Twice as much sets off a heading or an exhibit."""
ABOVE_TITLE, ABOVE_PEOPLE, PEOPLE_LEFT = 60, 40, 85
"""On the title page."""
CELL_MARGIN = 1.2
KEPT_ROWS = 12
"""A table of up to this many rows is never broken between pages."""
_TABLE_SIZES = range(12, 6, -1)


def sheet_for(figure: Figure) -> Sheet:
    """Two figures fit on a page with their sentences, captions and notes. A square one needs more height."""
    return Sheet(TEXT_WIDTH, 84 if figure.square or figure.drawing else 72, scale=1.1)


def leads_on(pieces: tuple[Text | Math | Strong, ...]) -> bool:
    """A bold title, or a sentence that ends in a colon, stays on the page of what follows it."""
    match pieces:
        case (Strong(),):
            return True
        case () | (*_, Math() | Strong()):
            return False
    return tr(pieces[-1]).endswith(":")


def table_texts(table: Table) -> list[list[str]]:
    return [[tr(cell, table.digits) for cell in row] for row in (table.columns, *table.rows)]


def stays_with_next(index: int, rows: int) -> bool:
    """Whether this row, counted from the header, must be on the page of the one below it."""
    return index < rows and (rows <= KEPT_ROWS or index < 3 or index == rows - 1)


def is_wordy(texts: list[list[str]], place: int) -> bool:
    """A column of phrases is set to the left, and one of numbers or symbols is centred."""
    return any(sum(map(str.isalpha, row[place])) > 5 for row in texts[1:])


def table_layout(texts: list[list[str]]) -> tuple[int, list[float]]:
    """The largest type in which no word or number is broken, and each column's width."""
    columns, margins = list(zip(*texts, strict=True)), 2 * CELL_MARGIN + 0.4
    words = [max(width_of(word) for text in column for word in text.split(" ")) for column in columns]
    lines = [max(map(width_of, column)) for column in columns]
    room = TEXT_WIDTH - margins * len(columns)
    # Down to 10 points, smaller type is better than a cell of more than two lines.
    roomy = [
        max([word, *(0.7 * width_of(text) for text in each[1:])]) for word, each in zip(words, columns, strict=True)
    ]
    words = roomy if 10 * sum(roomy) <= room else words
    size = next((size for size in _TABLE_SIZES if size * sum(words) <= room), _TABLE_SIZES[-1])
    # What is left over goes first to the columns whose lines would wrap, and then to all alike.
    spare, lacking = max(room / size - sum(words), 0), sum(lines) - sum(words)
    share, rest = min(spare / (lacking or 1), 1), max(spare - lacking, 0) / len(columns)
    widths = [word + share * (line - word) + rest for word, line in zip(words, lines, strict=True)]
    return size, [margins + room * width / sum(widths) for width in widths]
