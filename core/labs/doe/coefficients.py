"""The fitted polynomial: its coefficients, its equation, and switching terms off and on."""

from typing import cast

import numpy as np

from practilab.core import doe
from practilab.core.base.text import Text, _, join, subscript
from practilab.core.data.scales import Levels
from practilab.core.doe.checks import student_critical, student_p
from practilab.core.doe.terms import is_square
from practilab.core.framework.scene import Cell, Math, Prose, Table, floats
from practilab.core.framework.state import LabState
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.orthogonality import why_lost
from practilab.core.labs.doe.parameters import SIGNIFICANCE, is_unreplicated
from practilab.core.labs.doe.terms import offered_terms, switched

_BY_STUDENT = _("s is the standard error. Bold terms are significant. Click a term to switch it off or on.")
_BY_LENTH = _("Bold terms are significant by Lenth's method. Click a term to switch it off or on.")


def _listed_terms(model: DoeModel) -> tuple[doe.Term, ...]:
    """What the controls offer, and then the other effects that a two-level plan can estimate."""
    return tuple(dict.fromkeys((*offered_terms(model.settings), *model.fit.effects.terms)))


def _estimate(model: DoeModel, value: float, error: float) -> dict[str, Cell]:
    freedom, t = model.fit.errors.standard.freedom, value / error
    half_width = student_critical(freedom, model.settings[SIGNIFICANCE]) * error
    return {"value": value, "error": error, "half": half_width, "t": t, "p": float(student_p(floats(t), freedom)[0])}


def _numbers(model: DoeModel, term: doe.Term) -> dict[str, Cell]:
    fit, numbers = model.fit, dict[str, Cell](name=model.term_label(term) if term else "")
    if term in fit.effects.terms:
        beta = float(fit.effects.beta[fit.effects.terms.index(term)])
        beta = beta if abs(beta) > fit.rounding else 0.0
        numbers |= {"value": beta, "effect": 2 * beta}
    if term in fit.terms:
        i = fit.terms.index(term)
        natural = _estimate(model, fit.alpha[i], fit.alpha_errors[i])
        numbers |= _estimate(model, fit.beta[i], fit.beta_errors[i])
        numbers |= {f"natural {name}": number for name, number in natural.items()}
    return numbers | {"note": next((why_lost(model, alias) for alias in fit.aliased if alias.term == term), None)}


def _table(model: DoeModel, terms: tuple[doe.Term, ...], columns: dict[str, Text]) -> Table:
    """`columns` gives a title to each number that is wanted."""
    fit = model.fit
    rows: list[tuple[Text, dict[str, Cell]]] = [
        (("" if not term else "☑ " if term in model.terms else "☐ ") + doe.term_symbol(term), _numbers(model, term))
        for term in terms
    ]
    strong = {row for row, term in enumerate(terms) if fit.is_significant(term)}
    if any(map(is_square, fit.terms)):
        if abs(fit.centred_intercept / fit.centred_intercept_error) > fit.student.critical:
            strong.add(len(rows))
        rows.append(("β′₀", _estimate(model, fit.centred_intercept, fit.centred_intercept_error)))
    for block, effect in zip(fit.block_labels, fit.block_effects.tolist(), strict=True):
        rows.append((_("Block {number}", number=int(cast(float, block)) + 1), {"value": effect}))
    columns = ({"name": _("Term")} if model.has_names else {}) | columns
    return Table(
        ("", *columns.values()),
        tuple((name, *map(numbers.get, columns)) for name, numbers in rows),
        strong_rows=frozenset(strong),
        click=lambda model, gesture: _switch(model, terms[gesture.index : gesture.index + 1]),
        hint=_BY_LENTH if fit.error_source == "lenth" else _BY_STUDENT,
    )


def brief(model: DoeModel) -> Table:
    columns: dict[str, Text] = {"value": "β", "error": "s(β)", "natural value": "α", "natural error": "s(α)"}
    return _table(model, offered_terms(model.settings), columns)


def full(model: DoeModel) -> Table:
    half = _("± at {level:3}%", level=100 * (1 - model.settings[SIGNIFICANCE]))
    columns: dict[str, Text] = {"effect": _("Effect 2β")} if is_unreplicated(model.settings) else {}
    columns |= {"value": "β", "error": "s(β)", "half": half, "t": "t", "p": "p"}
    if not np.array_equal(model.fit.step, np.ones(model.factors)):  # Otherwise α is β.
        columns |= {"natural value": "α", "natural error": "s(α)", "natural half": half}
    return _table(model, _listed_terms(model), columns | ({"note": ""} if model.fit.aliased else {}))


def _switch(model: DoeModel, clicked: tuple[doe.Term, ...]) -> LabState:
    return model.state.with_values(switched(model.settings, clicked[0])) if clicked else model.state


def equations(model: DoeModel) -> Prose:
    fit = model.fit
    coded: list[tuple[str | float, ...]] = [(f"x_{j + 1}",) for j in range(model.factors)]
    natural: list[tuple[str | float, ...]] = [
        (f"(u_{j + 1}{'-' if centre > 0 else '+'}", abs(centre), ")") if centre else (f"u_{j + 1}",)
        for j, centre in enumerate(fit.centre.tolist())
    ]
    if (data := model.state.data) and not (data.scales or fit.centre.any() or (fit.step != 1).any()):  # It came coded.
        names = (_("{u} is {name}", u=doe.term_column((j,)), name=model.factor_label(j)) for j in range(model.factors))
        return Prose((_polynomial(fit.terms, fit.beta.tolist(), coded), (join(*names, separator="; "), ".")))
    return Prose(
        (
            (_("In coded units:"),),
            _polynomial(fit.terms, fit.beta.tolist(), coded),
            (_("In natural units:"),),
            _polynomial(fit.terms, fit.alpha.tolist(), natural),
            (_("Coding: "), *(piece for j in range(model.factors) for piece in _coding(model, j, natural[j]))),
        )
    )


def _coding(model: DoeModel, j: int, shifted: tuple[str | float, ...]) -> tuple[Text | Math, ...]:
    formula = Math((f"x_{j + 1}=", *shifted, "/", float(model.coding[1][j])))
    symbol, name = "u" + subscript(j + 1), model.factor_label(j)
    meaning: Text = "" if name == symbol else _(", where {u} is {name}", u=symbol, name=name)
    if isinstance(scale := model.scale(j), Levels):
        meaning = join(meaning, _(" (−1 for {low}, +1 for {high})", low=scale.low, high=scale.high))
    return formula, meaning, "; " if j + 1 < model.factors else "."


def _polynomial(
    terms: tuple[doe.Term, ...], coefficients: list[float], factors: list[tuple[str | float, ...]]
) -> tuple[Text | Math, ...]:
    """A piece for each term, so that a long equation wraps."""
    pieces: list[Text | Math] = []
    for term, value in zip(terms, coefficients, strict=True):
        product = (*factors[term[0]], "^2") if is_square(term) else tuple(p for j in term for p in factors[j])
        lead = (r"\hat{y}=", value) if not term else (r"-\;" if value < 0 else r"+\;", abs(value), r"\,")
        pieces += [Math((*lead, *product)), " "]
    return tuple(pieces)
