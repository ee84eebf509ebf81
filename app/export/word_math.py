"""Formulas as Word's own equations, which a student can edit. LaTeX becomes MathML, and that becomes OMML.

MathML has a bracket or a sum's sign as one symbol in a row. In OMML each is an object that holds what it applies to.
"""

import html
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from latex2mathml.converter import convert_to_element

from practilab.core.base.text import printable

Nodes = list[BaseOxmlElement]
_SCRIPTS = {
    "msub": ("sSub", "sub"),
    "msup": ("sSup", "sup"),
    "msubsup": ("sSubSup", "sub", "sup"),
    "munder": ("limLow", "sub"),
    "mover": ("limUpp", "sup"),
    "munderover": ("sSubSup", "sub", "sup"),
}
_ACCENTS = {"^": "\u0302", "¯": "\u0305", "~": "\u0303", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7"}
_CLOSERS = {"(": ")]", "[": "])", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖"}
_SUMS, _INTEGRALS = set("∑∏⋃⋂"), set("∫∬∭∮")
_BETWEEN_TERMS = set("+−±=≈≠<>≤≥→∼≡,;")
_OPERATORS = _BETWEEN_TERMS | set("·⋅×∈/")


def equation(latex: str) -> BaseOxmlElement:
    # The converter knows only the decimal point, and would make three symbols of a number with a comma.
    pointed, commas = re.subn(r"(?<=\d)\{,\}(?=\d)", ".", latex)
    root = convert_to_element(pointed)
    for number in root.iter("mn") if commas else ():
        number.text = _text_of(number).replace(".", ",")
    return _node("oMath", *_row(root))


def displayed(latex: str) -> BaseOxmlElement:
    """On a line of its own, where fractions and sums have their full size."""
    return _node("oMathPara", equation(latex))


def _node(tag: str, *children: BaseOxmlElement, **properties: str) -> BaseOxmlElement:
    node: BaseOxmlElement = OxmlElement(f"m:{tag}")
    if properties:
        values = (OxmlElement(f"m:{name}", {qn("m:val"): value}) for name, value in properties.items())
        node.append(_node(f"{tag}Pr", *values))
    node.extend(children)
    return node


def _slot(tag: str, elements: Iterable[Element]) -> BaseOxmlElement:
    """An empty one would show as a dotted box, so it gets a space of no width."""
    return _node(tag, *(_row(elements) or [_run("\u200b", plain=True)]))


def _text_of(element: Element) -> str:
    return printable(html.unescape(element.text or ""))


def _base(element: Element) -> Element:
    """The symbol itself, without its indices."""
    return element[0] if element.tag in _SCRIPTS and len(element) else element


def _closes(opener: Element, closer: Element) -> bool:
    if opener.get("form") == "prefix" or closer.get("form"):  # \left and \right pair whatever they are.
        return (opener.get("form"), closer.get("form")) == ("prefix", "postfix")
    return _text_of(closer) in set(_CLOSERS[_text_of(opener)])


def _paired(elements: Iterable[Element]) -> list[Element]:
    """Each pair of brackets becomes one element that holds what is between them."""
    row: list[Element] = []
    opened: list[int] = []
    for element in elements:
        symbol = _base(element)
        start = next((place for place in reversed(opened) if _closes(row[place], symbol)), None)
        if start is not None:
            opener, *inside = row[start:]
            pair = Element("mfenced", open=_text_of(opener), close=_text_of(symbol))
            pair.extend(inside)
            if symbol is not element:  # The power in (a + b)² belongs to the whole pair.
                element[0] = pair
            row[start:] = [pair if symbol is element else element]
            opened = [place for place in opened if place < start]
            continue
        if element.get("form") == "prefix" or (element.tag != "mtext" and _text_of(element) in _CLOSERS):
            opened.append(len(row))
        row.append(element)
    if opened and row[opened[0]].get("form") == "prefix":  # The brace of cases has no partner.
        pair = Element("mfenced", open=_text_of(row[opened[0]]), close="")
        pair.extend(row[opened[0] + 1 :])
        row[opened[0] :] = [pair]
    return row


def _row(elements: Iterable[Element]) -> Nodes:
    row, nodes, place = _paired(elements), Nodes(), 0
    while place < len(row):
        element, end = row[place], place + 1
        text = _text_of(element)
        if _text_of(_base(element)) in _SUMS | _INTEGRALS:
            end = next((i for i in range(place + 2, len(row)) if _ends_term(row[i])), len(row))
            nodes.append(_sum(element, row[place + 1 : end]))
        elif text in _OPERATORS:
            # LibreOffice takes a sign with nothing on one side for a mistake, unless it is plain text.
            nodes.append(_run(text, plain=end == len(row) or (place == 0 and text not in "+−±")))
        else:
            nodes += _converted(element)
        place = end
    return nodes


def _ends_term(element: Element) -> bool:
    return _text_of(element) in _BETWEEN_TERMS or _is_wide_space(element)


def _is_wide_space(element: Element) -> bool:
    return element.tag == "mspace" and element.get("width", "0")[0] in "123"


def _sum(sign: Element, term: list[Element]) -> BaseOxmlElement:
    symbol = _text_of(_base(sign))
    limits = dict(zip(_SCRIPTS[sign.tag][1:], sign[1:], strict=False)) if sign.tag in _SCRIPTS else {}
    slots = (_slot(name, [limits[name]]) if name in limits else _node(name) for name in ("sub", "sup"))
    hidden = {f"{name}Hide": "1" for name in ("sub", "sup") if name not in limits}
    where = "undOvr" if symbol in _SUMS else "subSup"
    return _node("nary", *slots, _slot("e", term), chr=symbol, limLoc=where, **hidden)


def _converted(element: Element) -> Nodes:
    match element.tag, list(element):
        case "mfenced", inside:
            return [_node("d", _slot("e", inside), begChr=element.attrib["open"], endChr=element.attrib["close"])]
        case "mfrac", [above, below]:
            kind = "noBar" if element.get("linethickness") == "0" else "bar"
            return [_node("f", _slot("num", [above]), _slot("den", [below]), type=kind)]
        case "msqrt", inside:
            return [_node("rad", _node("deg"), _slot("e", inside), degHide="1")]
        case "mroot", [inside, degree]:
            return [_node("rad", _slot("deg", [degree]), _slot("e", [inside]))]
        case "mtable", [_, *_] as rows:
            return [_matrix(rows)]
        case "mover", [base, mark] if _text_of(mark) in _ACCENTS:
            return [_node("acc", _slot("e", [base]), chr=_ACCENTS[_text_of(mark)])]
        case "mover" | "munder", [base, mark] if _text_of(mark) == "―":
            return [_node("bar", _slot("e", [base]), pos="top" if element.tag == "mover" else "bot")]
        case "mover" | "munder", [base, limit]:
            return [_node(_SCRIPTS[element.tag][0], _slot("e", [base]), _slot("lim", [limit]))]
        case tag, [base, *indices] if tag in _SCRIPTS:
            name, *slots = _SCRIPTS[tag]
            filled = (_slot(slot, [index]) for slot, index in zip(slots, indices, strict=False))
            return [_node(name, _slot("e", [base]), *filled)]
        case "mspace", _:
            is_negative = element.get("width", "").startswith(("-", "negative"))
            return [] if is_negative else [_run("\u2003" if _is_wide_space(element) else "\u2009", plain=True)]
        case "mn", [] if (text := _text_of(element))[:1].isdigit():
            return [_run(text, plain=False)]  # As plain text, LibreOffice would not centre it in a fraction.
        case tag, [] if text := _text_of(element):
            return [_run(text, plain=tag != "mi" or len(text) > 1 or not text.isalpha())]
    return _row(element)


def _matrix(rows: list[Element]) -> BaseOxmlElement:
    width = max(map(len, rows))
    side = next((cell.get("columnalign", "center") for row in rows for cell in row), "center")
    columns = _node("mPr", _node("mcs", _node("mc", count=str(width), mcJc=side)))
    cells = ([*row, *[Element("mtd")] * (width - len(row))] for row in rows)
    return _node("m", columns, *(_node("mr", *(_slot("e", cell) for cell in row)) for row in cells))


def _run(text: str, *, plain: bool) -> BaseOxmlElement:
    """Plain text is upright, and a lone bracket in it cannot be taken for a broken expression."""
    content = _node("t")
    content.text = text
    content.set(qn("xml:space"), "preserve")
    return _node("r", content, nor="1") if plain else _node("r", content)
