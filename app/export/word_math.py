"""Formulas as Word's own equations, which a student can edit. LaTeX becomes MathML, and that becomes OMML."""

import html
from xml.etree.ElementTree import Element

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from latex2mathml.converter import convert_to_element

_STRUCTURES = {
    "mfrac": ("f", "num", "den"),
    "msub": ("sSub", "e", "sub"),
    "munder": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munderover": ("sSubSup", "e", "sub", "sup"),
    "mroot": ("rad", "e", "deg"),
}
_ACCENTS = {"^": "\u0302", "¯": "\u0305", "―": "\u0305", "~": "\u0303"}


def equation(latex: str) -> BaseOxmlElement:
    return _node("oMath", *_converted(convert_to_element(latex)))


def _node(tag: str, *children: BaseOxmlElement, value: str | None = None) -> BaseOxmlElement:
    node: BaseOxmlElement = OxmlElement(f"m:{tag}", None if value is None else {qn("m:val"): value})
    node.extend(children)
    return node


def _text_of(element: Element) -> str:
    return html.unescape("".join(element.itertext()))


def _converted(element: Element) -> list[BaseOxmlElement]:
    parts = [_converted(child) for child in element]
    if element.tag in _STRUCTURES and len(parts) == len(_STRUCTURES[element.tag]) - 1:
        tag, *slots = _STRUCTURES[element.tag]
        filled = [_node(slot, *part) for slot, part in zip(slots, parts, strict=True)]
        return [_node(tag, *(reversed(filled) if tag == "rad" else filled))]
    if element.tag == "mover" and len(parts) == 2:
        mark = _text_of(element[1])
        return [_node("acc", _node("accPr", _node("chr", value=_ACCENTS.get(mark, mark))), _node("e", *parts[0]))]
    inside = [node for part in parts for node in part]
    if element.tag == "msqrt":
        return [_node("rad", _node("radPr", _node("degHide", value="1")), _node("deg"), _node("e", *inside))]
    if element.tag == "mspace":
        return [_run("\u2003" if element.get("width", "0")[0] in "123" else "\u2009", upright=True)]
    text = "" if parts else _text_of(element)
    return [_run(text, upright=element.tag != "mi" or len(text) > 1)] if text else inside


def _run(text: str, *, upright: bool) -> BaseOxmlElement:
    content = _node("t")
    content.text = text
    content.set(qn("xml:space"), "preserve")
    # As plain text, a lone bracket or bar cannot be taken for a broken expression.
    return _node("r", _node("rPr", _node("nor")), content) if upright and text not in "+−=" else _node("r", content)
