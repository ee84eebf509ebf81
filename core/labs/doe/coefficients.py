"""The fitted polynomial: its coefficients, its equation, and switching terms off and on."""

from dataclasses import replace

from practilab.core import doe
from practilab.core.document import LabState
from practilab.core.doe.terms import is_square
from practilab.core.lab import Gesture
from practilab.core.labs.doe.model import DoeModel, all_terms, dropped_terms, term_name
from practilab.core.scene import Cell, Math, Prose, Table
from practilab.core.text import InputError, Text, _, join

_ERROR = _("Std. error")


def _switch(term: doe.Term, is_on: bool) -> str:
    return ("" if not term else "☑ " if is_on else "☐ ") + doe.term_symbol(term)


def _table(model: DoeModel, titles: tuple[Text, ...], picks: tuple[int, ...]) -> Table:
    fit, terms = model.fit, all_terms(model.settings)
    rows: list[tuple[Cell, ...]] = []
    strong = set()
    for term in terms:
        if term not in fit.terms:
            rows.append((_switch(term, False), *[None] * len(picks)))
            continue
        i = fit.terms.index(term)
        beta, half = float(fit.beta[i]), float(fit.intervals[i])
        interval = join(beta - half, " … ", beta + half) if half == half else half
        numbers = beta, fit.beta_errors[i], interval, fit.t[i], fit.p[i], fit.alpha[i], fit.alpha_errors[i]
        strong |= {len(rows)} if fit.student.significant[i] else set()
        rows.append((_switch(term, True), *(numbers[pick] for pick in picks)))
    if any(map(is_square, fit.terms)):
        rows.append(("β′₀", fit.centred_intercept, fit.centred_intercept_error, *[None] * (len(picks) - 2)))
    for block, effect in enumerate(fit.block_effects.tolist(), 1):
        rows.append((_("Block {number}", number=block), effect, *[None] * (len(picks) - 1)))
    hint = _("Bold terms are significant. Click a term to switch it off or on.")
    return Table(("", *titles), tuple(rows), strong_rows=frozenset(strong), click="switch-term", hint=hint)


def brief(model: DoeModel) -> Table:
    return _table(model, ("β", _ERROR, "α", _ERROR), (0, 1, 5, 6))


def full(model: DoeModel) -> Table:
    interval = _("{level:3}% interval", level=100 * (1 - model.settings.number("significance")))
    return _table(model, ("β", _ERROR, interval, "t", "p", "α", _ERROR), tuple(range(7)))


def switch_term(model: DoeModel, gesture: Gesture) -> LabState:
    terms = all_terms(model.settings)
    if gesture.index == 0:
        raise InputError(_("The constant term always stays in the model."))
    if gesture.index >= len(terms):
        return model.state
    dropped = dropped_terms(model.settings) ^ {term_name(terms[gesture.index])}
    return replace(model.state, values=model.state.values | {"dropped": ", ".join(sorted(dropped))})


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
        )
    )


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
