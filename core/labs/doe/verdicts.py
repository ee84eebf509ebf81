"""The three tests and the stationary point, in plain words."""

from collections.abc import Iterator

import numpy as np

from practilab.core.base.text import InputError, Text, _, join
from practilab.core.doe import SurfaceFit, term_symbol
from practilab.core.doe.least_squares import without_rounding
from practilab.core.framework.model import Undefined
from practilab.core.framework.parameters import Option
from practilab.core.framework.scene import Notice, Prose, Strong
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.objects import factor_ranges
from practilab.core.labs.doe.parameters import measured

_KINDS = {"maximum": _("Maximum"), "minimum": _("Minimum"), "saddle": _("Saddle"), "ridge": _("Ridge")}


def adequacy(model: DoeModel) -> Option:
    fit = model.fit
    if fit.lack_of_fit.passed is None:
        return Option("untested", _("Cannot be tested"))
    if not fit.lack_of_fit.passed:
        return Option("inadequate", _("Not adequate"))
    if not fit.curvature_tested:
        return Option("curvature_untested", _("Curvature not tested"))
    return Option("adequate", _("Adequate"))


def stationary_kind(model: DoeModel) -> Option:
    fit = model.fit
    if fit.stationary_kind is None:
        raise Undefined(_("The model has no stationary point."))
    label = _KINDS[fit.stationary_kind]
    outside = fit.stationary_point is not None and not fit.stationary_inside
    return Option(fit.stationary_kind, _("{kind}, extrapolated", kind=label) if outside else label)


def _fisher_verdict(fit: SurfaceFit) -> Text:
    if fit.lack_of_fit.obstacle:
        return fit.lack_of_fit.obstacle
    if not fit.lack_of_fit.passed:
        return _("The model is not adequate: it misses the runs by more than the noise explains.")
    if not fit.curvature_tested:
        return _("The model fits these runs, but curvature was not tested: add a centre run.")
    return _("The model is adequate: the noise explains its misses.")


def tests(model: DoeModel) -> Prose:
    fit = model.fit
    cochran, student, fisher = model.cochran, fit.student, fit.lack_of_fit
    weak = tuple(term_symbol(term) for term, strong in zip(fit.terms, student.significant, strict=True) if not strong)
    cochran_text = cochran.obstacle or join(
        _(
            "G = max s²/Σs² = {g}; critical value {critical}; degrees of freedom {freedom}. ",
            g=cochran.statistic,
            critical=cochran.critical,
            freedom=cochran.freedom,
        ),
        _("The variances may be taken as equal.")
        if cochran.passed
        else _("The variances differ, so trust the other tests less."),
    )
    student_text = student.obstacle or join(
        _(
            "Pure-error variance {variance}; t is in the table; critical value {critical}; "
            "degrees of freedom {freedom}. ",
            variance=fit.pure_error.variance,
            critical=student.critical,
            freedom=student.freedom,
        ),
        _("Not significant: {names}.", names=weak) if weak else _("Every coefficient is significant."),
    )
    arithmetic = _(
        "F = {misfit}/{pure} = {f}; critical value {critical}; degrees of freedom {freedom}; p = {p:3}. ",
        misfit=fisher.variance,
        pure=fit.pure_error.variance,
        f=fisher.f,
        critical=fisher.critical,
        freedom=fisher.freedom,
        p=fisher.p,
    )
    return Prose(
        (
            (Strong(_("Cochran's test. ")), cochran_text),
            (Strong(_("Student's test. ")), student_text),
            (Strong(_("Fisher's test. ")), "" if fisher.obstacle else arithmetic, _fisher_verdict(fit)),
        )
    )


def _stationary_sentence(fit: SurfaceFit) -> Text:
    point = fit.stationary_point
    if point is None or fit.stationary_kind is None:
        return _("The model is a rising ridge, with no stationary point.")
    where, kind = tuple(point.tolist()), _KINDS[fit.stationary_kind]
    if not fit.stationary_inside:
        return _(
            "{kind} at ({point}): outside the plan's region, so it is an extrapolation and no optimum.",
            kind=kind,
            point=where,
        )
    y = float(without_rounding(fit.predict(point), np.abs(fit.beta).sum()))
    return _("{kind} at ({point}), where the model gives {y}.", kind=kind, point=where, y=y)


def notices(model: DoeModel) -> Iterator[Notice]:
    settings, results = model.settings, model.results
    typed = int(np.isfinite(model.state.journal.y).sum())
    if measured(settings) and (kept := typed - int(results.counts.sum())):
        text = _("Typed measurements outside the present plan: {count}. They are kept in the journal.", count=kept)
        yield Notice(text, warning=True)
    if settings.simulated:
        low, high = np.array(factor_ranges(settings)).T
        slack = 1e-9 * (high - low)
        if ((results.points < low - slack) | (results.points > high + slack)).any():
            yield Notice(_("Some runs lie outside the factors' ranges."), warning=True)
        if not np.isfinite(results.y).all():
            yield Notice(_("The formula is undefined at some runs. They are left out."), warning=True)
    try:
        fit = model.fit
    except InputError as error:
        yield Notice(error.message, warning=True)
        return
    yield Notice(join(_("Fisher's test. "), _fisher_verdict(fit)), warning=adequacy(model).id != "adequate")
    if fit.error_source == "residual":
        yield Notice(
            _("With no pure error, the standard errors rest on the residuals and assume that the model is right.")
        )
    if fit.stationary_kind:
        yield Notice(_stationary_sentence(fit))
