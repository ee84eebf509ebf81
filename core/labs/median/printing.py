"""Equations and their numbers as a textbook prints them, in the reader's language."""

import re
from decimal import Decimal

from practilab.core.base.text import Message, Text, _, join, show_number, subscript, superscript
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import column_label
from practilab.core.data.scales import Clock

_NUMBER = re.compile(r"(?<![\w.])([0-9]+\.?[0-9]*(?:e[-+][0-9]+)?)")
_SIGNS = str.maketrans("-*", "−·")


def with_digits(value: float, digits: int) -> Text:
    return Message(f"{{value:{digits}}}", (("value", value),))


def typeset(formula: str) -> Text:
    """The result can still be typed as a formula.

    >>> from practilab.core.base.text import show
    >>> show(typeset("0.123456789*(x1 - 2015)^2 - x2/1.5e-07"), "ru")
    '0,123456789·(x₁ − 2015)² − x₂/(1,5·10⁻⁷)'
    """
    formula = re.sub(r"\^([0-9])(?![0-9.e^])", lambda power: superscript(int(power[1])), formula)
    first, *pieces = _NUMBER.split(re.sub(r"(?<=\bx)[0-9]", lambda index: subscript(index[0]), formula))
    parts: list[Text] = [first.translate(_SIGNS)]
    for before, number, after in zip([first, *pieces[1::2]], pieces[::2], pieces[1::2], strict=False):
        digits = len(Decimal(number).as_tuple().digits)
        shown = with_digits(float(number), digits)
        # A power of ten makes the number a product, which some operators would tear apart.
        torn = re.search(r"[/^%] ?-?$", before) or re.match("[\\^⁰¹²³⁴-⁹]", after)
        is_product = "·" in show_number(float(number), "en", digits)
        parts += [join("(", shown, ")") if torn and is_product else shown, after.translate(_SIGNS)]
    return join(*parts)


def input_meanings(data: Dataset) -> Text:
    """What x stands for. An equation in dates is of no use without its origin and unit."""
    meanings = []
    for j, name in enumerate(data.x_names):
        meaning = column_label(data, name, with_unit=False)
        if isinstance(scale := data.scale(j), Clock):
            meaning = _("{name}, in {unit} from {origin}", name=name, unit=scale.unit_name, origin=scale.show(0))
        elif scale:
            meaning = join(name, _(" (−1 for {low}, +1 for {high})", low=scale.low, high=scale.high))
        meanings.append(join("x", subscript(j + 1) if len(data.x_names) > 1 else "", ": ", meaning))
    return join(*meanings, separator="; ")
