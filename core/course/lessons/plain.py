"""A lesson's text on one line, for a table's cell: its formulas are written out in ordinary signs."""

from xml.etree.ElementTree import Element, fromstring

from practilab.core.base.text import show
from practilab.core.course.lessons.format import Words, prose_of
from practilab.core.framework.scene import Math, Strong

_LOWERED = str.maketrans("0123456789+−ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙ")
_RAISED = str.maketrans("0123456789+−n*∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ**′")
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303"}


def plain_text(words: Words, language: str) -> str:
    from latex2mathml.converter import convert

    def written(piece: object) -> str:
        if isinstance(piece, Math):
            return _linear(fromstring(convert(str(piece.parts[0]))))
        return show(piece.text if isinstance(piece, Strong) else piece, language)

    text = " ".join("".join(map(written, pieces)) for pieces in prose_of(words, language).paragraphs)
    return " ".join(text.replace("\u2060", "").split())


def _linear(element: Element) -> str:
    parts = [_linear(child) for child in element]
    match element.tag.rpartition("}")[2], parts:
        case "mfrac", [top, bottom]:
            return f"{_grouped(top)}/{_grouped(bottom)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msub" | "munder", [base, low]:
            return base + _script(low, "_", _LOWERED)
        case "msup" | "mover", [base, high]:
            return base + _script(high, "^", _RAISED)
        case "msubsup" | "munderover", [base, low, high]:
            return base + _script(low, "_", _LOWERED) + _script(high, "^", _RAISED)
        case "mspace", _:
            return " "
        case "mo", _ if element.text in ("=", "<", ">", "≤", "≥", "≈"):
            return f" {element.text} "
    return (element.text or "") + "".join(parts)


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.replace(".", "").replace(",", "").isdigit() else f"({text})"


def _script(text: str, sign: str, table: dict[int, int]) -> str:
    return text.translate(table) if all(ord(each) in table for each in text) else sign + _grouped(text)
