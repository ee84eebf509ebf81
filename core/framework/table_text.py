"""Tables as text for other programs: CSV, and what Word and Excel take from the clipboard."""

import csv
import html
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from numbers import Integral, Real

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import decimal_mark, join, show
from practilab.core.data.dataset import Dataset
from practilab.core.data.scales import Scale, shown_on
from practilab.core.framework.scene import Cell, Figure, HeatMap, Labels, Polygons, Rule

Rows = Iterable[Sequence[Cell]]


def plain_cell(cell: Cell, language: str, digits: int = 15) -> str:
    """A number that a spreadsheet reads as one, or a text that it will not take for a formula."""
    if isinstance(cell, Integral) and not isinstance(cell, bool):
        return str(cell)
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return f"{cell:.{digits}g}".replace(".", decimal_mark(language)) if math.isfinite(cell) else ""
    text = show(cell, language)
    return "'" + text if len(text) > 1 and text.lstrip().startswith(("=", "+", "-", "@")) else text


def separated(rows: Rows, language: str, separator: str = "", digits: int = 15) -> str:
    """By default the separator is the one that Excel expects along with the language's decimal mark."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator or (";" if decimal_mark(language) == "," else ","))
    writer.writerows([plain_cell(cell, language, digits) for cell in row] for row in rows)
    return text.getvalue()


def csv_bytes(rows: Rows, language: str) -> bytes:
    # Without the byte-order mark Excel does not take the file for UTF-8.
    return separated(rows, language).encode("utf-8-sig")


def _brief(cell: Cell) -> Cell:
    """A computed number is rounded for print. A short one, such as a measurement, keeps every digit."""
    if not isinstance(cell, float) or not math.isfinite(cell) or float(f"{cell:.11g}") == cell:
        return cell
    return float(f"{cell:.{max(6, len(f'{abs(cell):.0f}'))}g}")


def html_table(rows: Rows, language: str) -> str:
    lines = ("".join(f"<td>{html.escape(plain_cell(_brief(cell), language))}</td>" for cell in row) for row in rows)
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<meta charset="utf-8"><table border="1" style="border-collapse:collapse">{body}</table>'


def figure_rows(figure: Figure) -> Iterator[Sequence[Cell]]:
    """A figure's numbers: a header, then each layer's coordinates in columns side by side."""
    header: list[Cell] = []
    columns = []
    for layer in figure.layers:
        if isinstance(layer, Labels | Polygons):
            continue
        arrays = {name: value for name, value in vars(layer).items() if isinstance(value, np.ndarray)}
        if isinstance(layer, Rule):
            arrays = {"x" if layer.vertical else "y": np.array([layer.at])}
        if isinstance(layer, HeatMap):
            sides = zip((layer.x_range, layer.y_range), layer.values.shape[::-1], strict=True)
            x, y = np.meshgrid(*(low + (np.arange(n) + 0.5) * (high - low) / n for (low, high), n in sides))
            arrays = {"x": x.ravel(), "y": y.ravel(), "z": layer.values.ravel()}
        header += [join(layer.label or layer.id, ": ", name) for name in arrays]
        scales = {"x": figure.x.scale, "left": figure.x.scale, "right": figure.x.scale, "y": figure.y.scale}
        columns += [_cells(array, scales.get(name)) for name, array in arrays.items()]
    yield header
    yield from zip_longest(*columns)


def dataset_rows(data: Dataset) -> Iterator[Sequence[Cell]]:
    named = [(name, _cells(data.x[:, j], data.scale(j))) for j, name in enumerate(data.x_names)]
    named += [
        (name, _cells(values, None))
        for name, values in ((data.y_name, data.y), ("block", data.blocks))
        if values is not None
    ]
    yield [name for name, _values in named]
    yield from zip(*(values for _name, values in named), strict=True)


def _cells(values: Floats, scale: Scale) -> list[Cell]:
    return [shown_on(scale, value) for value in values.tolist()] if scale else values.tolist()
