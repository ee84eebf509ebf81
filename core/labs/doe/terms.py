"""Which terms the controls put in the model, and switching one off or on."""

import re

from practilab.core import doe
from practilab.core.base.text import InputError, _
from practilab.core.doe.terms import factorial_terms, is_square
from practilab.core.framework.parameters import Line, Settings, Values
from practilab.core.labs.doe.parameters import ADDED, DROPPED, MODEL

_PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def term_name(term: doe.Term) -> str:
    return "".join(str(j + 1) for j in term) or "0"


def listed(terms: set[doe.Term]) -> str:
    return ", ".join(map(term_name, sorted(terms, key=_by_size)))


def _by_size(term: doe.Term) -> tuple[int, doe.Term]:
    return len(term), term


def _typed(settings: Settings, line: Line) -> set[doe.Term]:
    names = re.findall(r"[0-9]+", settings[line].translate(_PLAIN_DIGITS))
    return {tuple(sorted(int(digit) - 1 for digit in name)) for name in names}


def _added(settings: Settings) -> set[doe.Term]:
    return _typed(settings, ADDED) & set(factorial_terms(settings.inputs)) if settings[ADDED] else set()


def offered_terms(settings: Settings) -> tuple[doe.Term, ...]:
    """The model's own terms and the added ones, whether switched off or not."""
    usual = doe.model_terms(settings.inputs, settings[MODEL])
    return *usual, *sorted(_added(settings).difference(usual), key=_by_size)


def is_wanted(settings: Settings, term: doe.Term) -> bool:
    return term in offered_terms(settings) and term not in _typed(settings, DROPPED)


def wanted_terms(settings: Settings) -> tuple[doe.Term, ...]:
    offered, dropped = offered_terms(settings), _typed(settings, DROPPED)
    if settings[ADDED] and (not _added(settings) or _typed(settings, ADDED) != _added(settings)):
        message = _("Name an interaction by the numbers of its factors, from 1 to {last}.", last=settings.inputs)
        raise InputError(message, ADDED.name)
    if dropped - set(offered[1:]) or (settings[DROPPED] and not dropped):
        names = tuple(map(term_name, offered[1:]))
        raise InputError(_("The terms that can be switched off are: {names}.", names=names), DROPPED.name)
    return tuple(term for term in offered if term not in dropped)


def aliases_of_dropped(settings: Settings, aliased: tuple[doe.Alias, ...]) -> tuple[doe.Alias, ...]:
    """A term that is switched off takes its aliases along, or they would bring its column back. Added ones stay."""
    dropped = _typed(settings, DROPPED)
    return tuple(
        alias
        for alias in aliased
        if len(alias.others) == 1 and alias.others[0] in dropped
        if not (is_square(alias.term) or alias.term in dropped | _added(settings))
    )


def switched(settings: Settings, term: doe.Term) -> Values:
    if not term:
        raise InputError(_("The constant term always stays in the model."))
    dropped = _typed(settings, DROPPED)
    if term in dropped or term in doe.model_terms(settings.inputs, settings[MODEL]):
        return DROPPED.to(listed(dropped ^ {term}))
    return ADDED.to(listed(_added(settings) ^ {term}))
