"""How well a plan tells its terms apart: the products of their columns, and their aliases."""

import numpy as np

from practilab.core import doe
from practilab.core.base.text import Text, _, join
from practilab.core.data.scales import Levels
from practilab.core.doe.terms import is_square
from practilab.core.framework.scene import Axis, Figure, HeatMap, Labels, Layer, Prose, Role
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.tables import centred_matrix, column_products
from practilab.core.labs.doe.traits import aliasing_of

_MOST_NUMBERED = 8
_MOST_NAMED = 4
_RESOLUTIONS = ("I", "II", "III", "IV", "V", "VI", "VII")


def gram(model: DoeModel) -> Figure:
    names, products = centred_matrix(model)[0], column_products(model)
    count = len(names)
    span = (-0.5, count - 0.5)
    sizes = np.abs(products)[::-1]
    layers: list[Layer] = [HeatMap("products", Role.GUIDE, sizes, span, span, smooth=False)]
    if count <= _MOST_NUMBERED:
        across, up = np.meshgrid(np.arange(count, dtype=float), np.arange(count, dtype=float))
        layers.append(Labels("numbers", Role.GUIDE, across.ravel(), up.ravel(), tuple(products[::-1].ravel().tolist())))
    return Figure(
        Axis("", span, names=tuple(names)),
        Axis("", span, names=tuple(names[::-1])),
        tuple(layers),
        Axis("|XᵀX|", (0, float(np.abs(products).max()))),
        hint=_("The plan is orthogonal when everything off the diagonal is zero."),
    )


def aliases(model: DoeModel) -> Prose:
    found = aliasing_of(model.state.data) if model.state.data else doe.aliasing(model.cube())
    lines: list[Text] = []
    if found and found.resolution:
        lines += [_("Resolution {resolution}", resolution=_RESOLUTIONS[found.resolution - 1]), found.defining_relation]
    if found and found.in_blocks:
        lines.append(_("Confounded with the blocks: {terms}.", terms=tuple(map(doe.term_column, found.in_blocks))))
    if found and found.overlap:
        partly = _(
            "Pairs are partly aliased with main effects: up to {share:2} of one passes into the other.",
            share=found.overlap,
        )
        lines.append(partly)
    lines += found.chains if found else [_("No effect has an alias.")]
    if model.has_names:
        names = (join(doe.term_column((j,)), " – ", model.term_label((j,))) for j in range(model.factors))
        lines.append(join(*names, separator="; "))
    return Prose(tuple((line,) for line in lines))


def why_lost(model: DoeModel, alias: doe.Alias) -> Text:
    if is_square(alias.term) and not alias.blocks and all(not other or is_square(other) for other in alias.others):
        return _("too few levels")
    if alias.blocks:
        return _("confounded with the blocks")
    if 0 < len(alias.others) <= _MOST_NAMED:
        return _("aliased with {terms}", terms=tuple(map(model.term_label, alias.others)))
    return _("too few runs")


def lost_terms(model: DoeModel) -> Text:
    """A sentence on the terms that the plan cannot estimate, or nothing."""
    by_reason: dict[Text, list[Text]] = {}
    for alias in model.fit.aliased:
        if is_square(alias.term) and isinstance(model.scale(alias.term[0]), Levels):
            continue  # Nobody expects the square of a factor in words.
        by_reason.setdefault(why_lost(model, alias), []).append(model.term_label(alias.term))
    parts: list[Text] = [join(tuple(terms), " (", reason, ")") for reason, terms in by_reason.items()]
    shown = join(*parts[:_MOST_NAMED], *["…"] * (len(parts) > _MOST_NAMED), separator="; ")
    return _("The plan cannot estimate {terms}. The rest of the model stands.", terms=shown) if parts else ""
