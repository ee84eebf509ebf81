"""LaTeX to SVG. It needs no Qt, so a lesson's formulas can be tried before any is shown."""

import re
import threading
from functools import lru_cache
from xml.etree import ElementTree

from practilab.core.base.text import InputError, _
from practilab.core.framework.scene import Math, Prose

EM = 24
_LONGEST = 1000
_MOST_WORK = 1000
"""The typesetter measures a part anew for each group around it, so its time doubles with every level of nesting."""
_one_at_a_time = threading.Lock()
"""ziamath reads its font through one shared cursor."""


@lru_cache(maxsize=2048)
def drawing(source: str) -> tuple[bytes, float]:
    """The SVG, with EM units to the em, and how far it reaches below the baseline. This is slow."""
    import ziamath
    from latex2mathml.converter import convert

    ziamath.config.svg2 = False  # Qt draws only fragments of SVG 2.
    unescaped = re.sub(r"\\.", "", source)
    try:
        if len(source) > _LONGEST or unescaped.count("{") != unescaped.count("}"):
            raise ValueError
        if _work(ElementTree.fromstring(convert(source))) > _MOST_WORK:
            raise ValueError
        with _one_at_a_time:
            formula = ziamath.Latex(source, size=EM)
            svg = formula.svgxml()
        if re.search(r"\\[A-Za-z]", "".join(formula.mathml.itertext())):
            raise ValueError  # A command that the parser does not know would be printed letter by letter.
    except Exception:  # The LaTeX parser has no common class for its errors.
        raise InputError(_("This formula cannot be typeset: {source}", source=source[:80])) from None
    _left, top, _width, height = map(float, svg.get("viewBox").split())
    return ElementTree.tostring(svg), top + height


def check_formulas(prose: Prose) -> None:
    for paragraph in prose.paragraphs:
        for piece in paragraph:
            if isinstance(piece, Math):
                drawing(str(piece.parts[0]))


def _work(part: ElementTree.Element) -> int:
    inner = sum(map(_work, part)) or 1
    return inner * (2 if part.tag.endswith(("mrow", "mtable")) else 1)
