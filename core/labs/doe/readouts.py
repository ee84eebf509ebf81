"""The numbers of the design-of-experiments lab."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.base.text import _, subscript
from practilab.core.framework.model import Readout, Undefined
from practilab.core.framework.parameters import Settings, knows_truth
from practilab.core.labs.doe import verdicts
from practilab.core.labs.doe.model import DoeModel, all_terms, dropped_terms, term_name
from practilab.core.labs.doe.objects import factor_ranges
from practilab.core.labs.doe.parameters import CENTRE_RUNS, COMPOSITE, MODEL, PLAN, planned
from practilab.core.labs.maps import has_input


def _tested(check: doe.Check, value: float) -> float:
    if check.obstacle:
        raise Undefined(check.obstacle)
    return value


def _fisher(pick: Callable[[doe.LackOfFit], float]) -> Callable[[DoeModel], float]:
    return lambda model: _tested(model.fit.lack_of_fit, pick(model.fit.lack_of_fit))


def _pure_error(model: DoeModel) -> float:
    variance = model.fit.pure_error.variance
    return _tested(model.fit.student, variance) if math.isnan(variance) else variance


def _of_term(term: doe.Term) -> Iterator[Readout[DoeModel]]:
    name, beta = term_name(term), doe.term_symbol(term)

    def in_model(settings: Settings) -> bool:
        return (
            max(term, default=0) < settings.inputs
            and term in all_terms(settings)
            and name not in dropped_terms(settings)
        )

    def error(model: DoeModel) -> float:
        value = float(model.fit.beta_errors[model.terms.index(term)])
        return _tested(model.fit.student, value) if math.isnan(value) else value

    yield Readout(f"beta_{name}", beta, lambda m: m.fit.beta[m.terms.index(term)], in_model)
    yield Readout(f"beta_{name}_error", _("Standard error of {name}", name=beta), error, in_model)
    yield Readout(
        f"beta_{name}_variance",
        _("Theoretical variance of {name}", name=beta),
        lambda m: m.theoretical_variances()[m.terms.index(term)],
        lambda settings: knows_truth(settings) and in_model(settings),
    )
    yield Readout(f"alpha_{name}", doe.term_symbol(term, "α"), lambda m: m.fit.alpha[m.terms.index(term)], in_model)


def _stationary(j: int) -> Readout[DoeModel]:
    def coordinate(model: DoeModel) -> float:
        if model.fit.stationary_point is None:
            raise Undefined(_("The model has no stationary point."))
        return float(model.fit.stationary_point[j])

    return Readout(f"stationary_{j + 1}", _("Stationary u{j}", j=subscript(j + 1)), coordinate, has_input(j))


_Readout = Readout[DoeModel]
STATIONARY = [_stationary(j) for j in range(MOST_INPUTS)]
READOUTS = (
    POINTS := _Readout("points", _("Points of the plan"), lambda m: len(m.results.points)),
    MEASUREMENTS := _Readout("n", _("Measurements"), lambda m: int(m.results.counts.sum())),
    ARM := _Readout(
        "arm",
        _("Star arm"),
        lambda m: -float(m.coded_plan[-1 - m.settings[CENTRE_RUNS], -1]),
        PLAN.among(*COMPOSITE, given=planned),
    ),
    SIGMA := _Readout("sigma", _("Noise σ"), lambda m: m.sigma, knows_truth),
    _Readout("centred_intercept", "β′₀", lambda m: m.fit.centred_intercept, MODEL.among("quadratic")),
    *(readout for term in doe.model_terms(MOST_INPUTS, "quadratic") for readout in _of_term(term)),
    _Readout("pure_error_variance", _("Pure-error variance"), _pure_error),
    _Readout("cochran_g", _("Cochran's G"), lambda m: _tested(m.cochran, m.cochran.statistic)),
    _Readout("cochran_critical", _("Critical G"), lambda m: _tested(m.cochran, m.cochran.critical)),
    _Readout("student_critical", _("Critical t"), lambda m: _tested(m.fit.student, m.fit.student.critical)),
    _Readout("lack_of_fit_variance", _("Lack-of-fit variance"), _fisher(lambda test: test.variance)),
    FISHER_F := _Readout("lack_of_fit_f", _("Fisher's F"), _fisher(lambda test: test.f)),
    CRITICAL_F := _Readout("lack_of_fit_critical", _("Critical F"), _fisher(lambda test: test.critical)),
    _Readout("lack_of_fit_p", _("p of Fisher's test"), _fisher(lambda test: test.p)),
    _Readout("adequate", _("Judged adequate"), _fisher(lambda test: bool(test.passed))),
    VERDICT := _Readout("verdict", _("The model"), verdicts.adequacy, numeric=False),
    _Readout("model_error", _("Error within the plan"), lambda m: m.error_around(m.coding[1]), knows_truth),
    _Readout(
        "range_error",
        _("Error near the centre"),
        lambda m: m.error_around(np.ptp(factor_ranges(m.settings), axis=1) / 10),
        knows_truth,
    ),
    STATIONARY_KIND := _Readout("stationary_kind", _("Stationary point"), verdicts.stationary_kind, numeric=False),
    _Readout("stationary_inside", _("Inside the plan's region"), lambda m: m.fit.stationary_inside),
    *STATIONARY,
)
