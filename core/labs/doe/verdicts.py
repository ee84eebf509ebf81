"""The tests and the warnings, in plain words."""

from collections.abc import Iterator

import numpy as np

from practilab.core.base.arrays import Mask
from practilab.core.base.text import InputError, Text, _, instructing, join
from practilab.core.doe import FisherCheck, SurfaceFit
from practilab.core.doe.terms import is_square
from practilab.core.framework.parameters import Option
from practilab.core.framework.scene import Notice, Prose, Strong
from practilab.core.labs.doe.effects import pseudo_error
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.optimum import summary
from practilab.core.labs.doe.orthogonality import lost_terms
from practilab.core.labs.doe.parameters import measured
from practilab.core.labs.doe.ranges import beyond_ranges
from practilab.core.labs.doe.residuals import suspect_run

_STUDENT, _FISHER = _("Student's test. "), _("Fisher's test. ")
_LENTH, _CURVATURE = _("Lenth's method. "), _("Test of curvature. ")
_SOURCES = {"pure": _("Pure error"), "lenth": _("Lenth's method"), "residual": _("Residuals"), "none": _("None")}


def adequacy(model: DoeModel) -> Option:
    fit = model.fit
    if fit.adequate is None:
        return Option("untested", _("Cannot be tested"), tone="warning")
    if not fit.adequate:
        return Option("inadequate", _("Not adequate"), tone="problem")
    if not fit.curvature_tested:
        return Option("curvature_untested", _("Curvature not tested"), tone="warning")
    return Option("adequate", _("Adequate"), tone="good")


def error_source(model: DoeModel) -> Option:
    source = model.fit.error_source
    return Option(source, _SOURCES[source])


def _fisher_verdict(fit: SurfaceFit) -> Text:
    if fit.lack_of_fit.obstacle:
        if fit.block_labels and not fit.pure_error.freedom:
            return _("Cannot be tested: no run is repeated within a block.")
        return fit.lack_of_fit.obstacle
    if not fit.lack_of_fit.passed:
        return _("The model is not adequate: it misses the runs by more than the noise explains.")
    if not fit.adequate:
        return _("The misses as a whole could be noise, but see the test of curvature.")
    if not fit.curvature_tested:
        return _("The model fits these runs, but curvature was not tested: add a centre run.")
    return _("The model is adequate: the noise explains its misses.")


def _curvature_verdict(test: FisherCheck) -> Text:
    if test.passed is False:
        return instructing(
            _("The surface curves, so the model is not adequate."), _("Add star points on the page “Search”.")
        )
    return test.obstacle or _("The centre agrees with the corners: no curvature is found.")


def _arithmetic(test: FisherCheck) -> Text:
    if test.obstacle:
        return ""
    return _(
        "F = {misfit}/{pure} = {f}; critical value {critical}; degrees of freedom {freedom}; p = {p:3}. ",
        misfit=test.variance,
        pure=test.error.variance,
        f=test.f,
        critical=test.critical,
        freedom=test.freedom,
        p=test.p,
    )


def _names(model: DoeModel, chosen: Mask) -> tuple[Text, ...]:
    """Of these effects, the largest first."""
    order = np.argsort(-np.abs(model.fit.effects_test.t), kind="stable")
    return tuple(model.term_label(model.fit.effects.terms[i]) for i in order if chosen[i])


def _significant(model: DoeModel) -> Text:
    active, inside = model.fit.effects_test.significant, model.fit.effects.in_model
    found = _("Significant: {names}.", names=_names(model, active)) if active.any() else _("No effect is significant.")
    outside = _names(model, active & ~inside)
    return join(found, _(" Not in the model yet: {names}.", names=outside) if outside else "")


def _lenth_text(model: DoeModel) -> Text:
    test, error = model.fit.effects_test, pseudo_error(model)
    return _(
        "No run is repeated, so the small effects stand for the noise. Pseudo standard error {error} from {count} "
        "effects; degrees of freedom {freedom:3}; an effect 2β is significant beyond {margin}. ",
        error=error,
        count=model.fit.effects.independent,
        freedom=test.freedom,
        margin=test.critical * error,
    )


def _student_text(model: DoeModel) -> Text:
    fit, student = model.fit, model.fit.student
    weak = tuple(
        model.term_label(term) for term, strong in zip(fit.terms, student.significant, strict=True) if not strong
    )
    outside = _names(model, fit.effects_test.significant & ~fit.effects.in_model)
    variance = fit.errors.judging.variance
    return student.obstacle or join(
        _("Pure-error variance {variance}; ", variance=variance)
        if fit.error_source == "pure"
        else _("Residual variance {variance}; ", variance=variance),
        _(
            "t is in the table; critical value {critical}; degrees of freedom {freedom}. ",
            critical=student.critical,
            freedom=student.freedom,
        ),
        _("Not significant: {names}.", names=weak) if weak else _("Every coefficient is significant."),
        _(" Significant, but not in the model: {names}.", names=outside) if outside else "",
    )


def tests(model: DoeModel) -> Prose:
    fit, cochran = model.fit, model.cochran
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
    paragraphs: list[tuple[Text | Strong, ...]]
    if fit.error_source == "lenth":
        paragraphs = [(Strong(_LENTH), _lenth_text(model), _significant(model))]
    else:
        paragraphs = [(Strong(_("Cochran's test. ")), cochran_text), (Strong(_STUDENT), _student_text(model))]
    paragraphs.append((Strong(_FISHER), _arithmetic(fit.lack_of_fit), _fisher_verdict(fit)))
    if fit.curvature:
        paragraphs.append((Strong(_CURVATURE), _arithmetic(fit.curvature), _curvature_verdict(fit.curvature)))
    return Prose(tuple(paragraphs))


def _about_runs(model: DoeModel) -> Iterator[Text]:
    settings, missing = model.settings, int(np.isnan(model.sheet.y).sum())
    typed = int(np.isfinite(model.state.journal.y).sum())
    if measured(settings) and (kept := typed - int(model.results.counts.sum())):
        yield _("Typed measurements outside the present plan: {count}. They are kept in the journal.", count=kept)
    if beyond := beyond_ranges(model):
        yield beyond
    if missing and settings.simulated:
        yield _("The formula is undefined at some runs. They are left out.")
    if missing and settings.has_data:
        yield instructing(
            _("Added runs still to be measured: {count}.", count=missing), _("Type their y on the page “Runs”.")
        )


def notices(model: DoeModel) -> Iterator[Notice]:
    yield from (Notice(text, warning=True) for text in _about_runs(model))
    try:
        fit = model.fit
    except InputError as error:
        yield Notice(error.message, warning=True)
        return
    if (data := model.state.data) and model.places.size and len(model.observed.y) == len(data.x):
        return  # The verdicts wait for the star points.
    if suspect := suspect_run(model):
        yield Notice(suspect, warning=True)
    if fit.error_source == "lenth":
        yield Notice(join(_LENTH, _significant(model)))
    if fit.curvature and fit.curvature.passed is False:
        yield Notice(join(_CURVATURE, _curvature_verdict(fit.curvature)), warning=True)
    else:
        # An unreplicated plan is not meant for Fisher's test, so its absence is no fault.
        is_fine = adequacy(model).id == "adequate" or fit.error_source == "lenth"
        yield Notice(join(_FISHER, _fisher_verdict(fit)), warning=not is_fine)
    if lost := lost_terms(model):
        yield Notice(lost, warning=any(is_square(alias.term) for alias in fit.aliased))
    if optimum := summary(model):
        yield Notice(optimum)
    if fit.error_source == "residual":
        yield Notice(join(_("Terms are judged against the residuals. "), _significant(model)))
