"""The numbers of the design-of-experiments lab."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import MOST_INPUTS, Floats
from practilab.core.base.text import Text, _, subscript
from practilab.core.framework.model import Readout, Undefined
from practilab.core.framework.parameters import Condition, Settings, always, knows_truth
from practilab.core.framework.scene import Reading
from practilab.core.labs.doe import optimum, verdicts
from practilab.core.labs.doe.effects import pseudo_error
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.objects import factor_ranges
from practilab.core.labs.doe.orthogonality import why_lost
from practilab.core.labs.doe.parameters import CENTRE_RUNS, COMPOSITE, MODEL, PLAN, is_two_level, planned, suits_lenth
from practilab.core.labs.doe.terms import is_wanted, term_name
from practilab.core.labs.maps import has_input


def _tested(check: doe.Check, value: float) -> float:
    if check.obstacle:
        raise Undefined(check.obstacle)
    return value


def _fisher(pick: Callable[[doe.FisherCheck], float]) -> Callable[[DoeModel], float]:
    return lambda model: _tested(model.fit.lack_of_fit, pick(model.fit.lack_of_fit))


def _pure_error(model: DoeModel) -> float:
    variance = model.fit.pure_error.variance
    if math.isnan(variance):
        raise Undefined(_("No run is repeated."))
    return variance


def _curvature(pick: Callable[[doe.FisherCheck], float]) -> Callable[[DoeModel], float]:
    def read(model: DoeModel) -> float:
        if (test := model.fit.curvature) is None:
            raise Undefined(_("The test of curvature needs centre runs, and a model without squares."))
        return _tested(test, pick(test))

    return read


def _adequate(model: DoeModel) -> bool:
    if model.fit.adequate is None:
        raise Undefined(model.fit.lack_of_fit.obstacle or "")
    return model.fit.adequate


def _share(value: float) -> float:
    if math.isnan(value):
        raise Undefined(_("Too few runs are left over from the model, or y is constant."))
    return value


def _significant(term: doe.Term, when: Condition = always) -> Readout[DoeModel]:
    def read(model: DoeModel) -> bool:
        if (verdict := model.fit.is_significant(term)) is None:
            raise Undefined(model.fit.student.obstacle or _why_missing(model, term))
        return verdict

    return Readout(
        f"beta_{term_name(term)}_significant", _("{name} is significant", name=doe.term_symbol(term)), read, when
    )


def _why_missing(model: DoeModel, term: doe.Term) -> Text:
    (alias,) = (alias for alias in model.fit.aliased if alias.term == term)
    return _("Not estimated: {reason}.", reason=why_lost(model, alias))


def _of_term(term: doe.Term) -> Iterator[Readout[DoeModel]]:
    name, beta = term_name(term), doe.term_symbol(term)

    def in_model(settings: Settings) -> bool:
        return max(term, default=0) < settings.inputs and is_wanted(settings, term)

    def entry(of: Callable[[DoeModel], Floats]) -> Callable[[DoeModel], float]:
        def read(model: DoeModel) -> float:
            if term not in model.fit.terms:
                raise Undefined(_why_missing(model, term))
            value = float(of(model)[model.fit.terms.index(term)])
            return _tested(model.fit.student, value) if math.isnan(value) else value

        return read

    yield Readout(f"beta_{name}", beta, entry(lambda m: m.fit.beta), in_model)
    yield Readout(
        f"beta_{name}_error", _("Standard error of {name}", name=beta), entry(lambda m: m.fit.beta_errors), in_model
    )
    yield _significant(term, in_model)
    yield Readout(
        f"beta_{name}_variance",
        _("Theoretical variance of {name}", name=beta),
        entry(DoeModel.theoretical_variances),
        lambda settings: knows_truth(settings) and in_model(settings),
    )
    yield Readout(f"alpha_{name}", doe.term_symbol(term, "α"), entry(lambda m: m.fit.alpha), in_model)


def of_other_terms(model: DoeModel) -> Iterator[Reading]:
    """The model's interactions of three or more factors, and the verdicts on the effects that it leaves out."""
    longer = (readout for term in model.terms if len(term) > 2 for readout in _of_term(term))
    outside = (
        (_significant(term) for term in fit.effects.terms if term not in fit.terms)
        if (fit := model.fit_if_any())
        else ()
    )
    return (readout.reading(model) for readout in (*longer, *outside) if readout.when(model.settings))


def _stationary(j: int) -> Readout[DoeModel]:
    def coordinate(model: DoeModel) -> float:
        if model.fit.stationary_point is None:
            raise Undefined(optimum.why_unnamed(model))
        return float(model.fit.stationary_point[j])

    return Readout(f"stationary_{j + 1}", _("Stationary u{j}", j=subscript(j + 1)), coordinate, has_input(j))


def _best(j: int) -> Readout[DoeModel]:
    label = _("Best u{j} in the plan", j=subscript(j + 1))
    return Readout(f"optimum_{j + 1}", label, lambda m: float(optimum.best_point(m)[j]), has_input(j))


_Readout = Readout[DoeModel]
BEST = [_best(j) for j in range(MOST_INPUTS)]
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
    ERROR_SOURCE := _Readout("error_source", _("Terms are judged by"), verdicts.error_source, numeric=False),
    PSEUDO_ERROR := _Readout("lenth_pse", _("Pseudo standard error"), pseudo_error, suits_lenth),
    MARGIN := _Readout(
        "lenth_margin", _("Lenth's margin"), lambda m: pseudo_error(m) * m.fit.student.critical, suits_lenth
    ),
    _Readout("pure_error_variance", _("Pure-error variance"), _pure_error),
    _Readout("cochran_g", _("Cochran's G"), lambda m: _tested(m.cochran, m.cochran.statistic)),
    _Readout("cochran_critical", _("Critical G"), lambda m: _tested(m.cochran, m.cochran.critical)),
    _Readout("student_critical", _("Critical t"), lambda m: _tested(m.fit.student, m.fit.student.critical)),
    _Readout("lack_of_fit_variance", _("Lack-of-fit variance"), _fisher(lambda test: test.variance)),
    FISHER_F := _Readout("lack_of_fit_f", _("Fisher's F"), _fisher(lambda test: test.f)),
    CRITICAL_F := _Readout("lack_of_fit_critical", _("Critical F"), _fisher(lambda test: test.critical)),
    _Readout("lack_of_fit_p", _("p of Fisher's test"), _fisher(lambda test: test.p)),
    _Readout("curvature_f", _("F of curvature"), _curvature(lambda test: test.f), is_two_level),
    CURVATURE_P := _Readout("curvature_p", _("p of curvature"), _curvature(lambda test: test.p), is_two_level),
    _Readout("adequate", _("Judged adequate"), _adequate),
    R_SQUARED := _Readout("r_squared", "R²", lambda m: _share(m.anova.r_squared)),
    ADJUSTED := _Readout("r_squared_adjusted", _("Adjusted R²"), lambda m: _share(m.anova.adjusted_r_squared)),
    PREDICTED := _Readout("r_squared_predicted", _("Predicted R²"), lambda m: _share(m.anova.predicted_r_squared)),
    VERDICT := _Readout("verdict", _("The model"), verdicts.adequacy, numeric=False),
    _Readout("model_error", _("Error within the plan"), lambda m: m.error_around(m.coding[1]), knows_truth),
    _Readout(
        "range_error",
        _("Error near the centre"),
        lambda m: m.error_around(np.ptp(factor_ranges(m.settings), axis=1) / 10),
        knows_truth,
    ),
    STATIONARY_KIND := _Readout("stationary_kind", _("Stationary point"), optimum.stationary_kind, numeric=False),
    _Readout("stationary_inside", _("Inside the plan's region"), lambda m: m.fit.stationary_inside),
    *map(_stationary, range(MOST_INPUTS)),
    *BEST,
)
