"""The fitted polynomial: its coefficients, its equation, and switching terms off and on."""

from practilab.core import doe
from practilab.core.base.text import InputError, Text, _, join, subscript
from practilab.core.data.scales import Levels
from practilab.core.doe.checks import student_critical, student_p
from practilab.core.doe.terms import is_square
from practilab.core.framework.scene import Cell, Gesture, Math, Prose, Table, floats
from practilab.core.framework.state import LabState
from practilab.core.labs.doe.model import DoeModel, all_terms, dropped_terms, term_name
from practilab.core.labs.doe.parameters import DROPPED, SIGNIFICANCE


def _switch(term: doe.Term, is_on: bool) -> str:
    return ("" if not term else "☑ " if is_on else "☐ ") + doe.term_symbol(term)


def _estimate(model: DoeModel, value: float, error: float) -> dict[str, Cell]:
    freedom, t = model.fit.error_freedom, value / error
    half_width = student_critical(freedom, model.settings[SIGNIFICANCE]) * error
    return {"value": value, "error": error, "half": half_width, "t": t, "p": float(student_p(floats(t), freedom)[0])}


def _table(model: DoeModel, columns: dict[str, Text]) -> Table:
    """`columns` gives a title to each number that is wanted."""
    fit = model.fit
    rows: list[tuple[Text, dict[str, Cell]]] = []
    for term in all_terms(model.settings):
        numbers: dict[str, Cell] = {}
        if term in fit.terms:
            i = fit.terms.index(term)
            natural = _estimate(model, fit.alpha[i], fit.alpha_errors[i])
            numbers = _estimate(model, fit.beta[i], fit.beta_errors[i])
            numbers |= {f"natural {name}": number for name, number in natural.items()}
        rows.append((_switch(term, term in fit.terms), numbers))
    if any(map(is_square, fit.terms)):
        rows.append(("β′₀", _estimate(model, fit.centred_intercept, fit.centred_intercept_error)))
    for block, effect in enumerate(fit.block_effects.tolist(), 1):
        rows.append((_("Block {number}", number=block), {"value": effect}))
    sizes = (abs(t) if isinstance(t := numbers.get("t"), float) else 0 for _name, numbers in rows)
    return Table(
        ("", *columns.values()),
        tuple((name, *map(numbers.get, columns)) for name, numbers in rows),
        strong_rows=frozenset(row for row, size in enumerate(sizes) if size > fit.student.critical),
        click=switch_term,
        hint=_("s is the standard error. Bold terms are significant. Click a term to switch it off or on."),
    )


def brief(model: DoeModel) -> Table:
    return _table(model, {"value": "β", "error": "s(β)", "natural value": "α", "natural error": "s(α)"})


def full(model: DoeModel) -> Table:
    half = _("± at {level:3}%", level=100 * (1 - model.settings[SIGNIFICANCE]))
    coded: dict[str, Text] = {"value": "β", "error": "s(β)", "half": half, "t": "t", "p": "p"}
    return _table(model, coded | {"natural value": "α", "natural error": "s(α)", "natural half": half})


def switch_term(model: DoeModel, gesture: Gesture) -> LabState:
    terms = all_terms(model.settings)
    if gesture.index == 0:
        raise InputError(_("The constant term always stays in the model."))
    if gesture.index >= len(terms):
        return model.state
    dropped = dropped_terms(model.settings) ^ {term_name(terms[gesture.index])}
    return model.state.with_values(DROPPED.to(", ".join(sorted(dropped))))


def equations(model: DoeModel) -> Prose:
    fit = model.fit
    coded: list[tuple[str | float, ...]] = [(f"x_{j + 1}",) for j in range(model.factors)]
    natural: list[tuple[str | float, ...]] = [
        (f"(u_{j + 1}{'-' if centre > 0 else '+'}", abs(centre), ")") if centre else (f"u_{j + 1}",)
        for j, centre in enumerate(fit.centre.tolist())
    ]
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
    symbol, name = "u" + subscript(j + 1), model.factor_name(j)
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
