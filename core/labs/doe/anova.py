"""The analysis-of-variance table."""

import math

from practilab.core import doe
from practilab.core.base.text import Text, _, join
from practilab.core.framework.scene import Cell, Table
from practilab.core.labs.doe.model import DoeModel

_PART = "\N{EM SPACE}"  # Sets a row in as a part of the one above.


def _row(name: Text, part: doe.Variance | doe.FisherCheck) -> tuple[Cell, ...]:
    freedom = int(part.freedom if isinstance(part, doe.Variance) else part.freedom[0])
    test = (part.f, part.p) if isinstance(part, doe.FisherCheck) and part.passed is not None else (None, None)
    return name, freedom, part.variance * freedom, part.variance, *test


def table(model: DoeModel) -> Table:
    fit, anova, errors = model.fit, model.anova, model.fit.errors
    parts: list[tuple[Text, doe.Variance | doe.FisherCheck | None]] = [
        (_("Blocks"), anova.blocks),
        (_("Model"), anova.model),
        *((join(_PART, model.term_label(term)), test) for term, test in anova.terms.items()),
        (_("Residual error"), errors.residual),
        (join(_PART, _("Lack of fit")), fit.lack_of_fit if errors.pure.freedom else None),
        (join(_PART, _PART * bool(errors.pure.freedom), _("Curvature")), errors.curvature),
        (join(_PART, _PART * bool(errors.pure.freedom), _("The rest")), anova.other_misfit),
        (join(_PART, _("Pure error")), errors.pure),
        (_("Total"), anova.total),
    ]
    shown = [(name, part) for name, part in parts if part is not None and not math.isnan(part.variance)]
    columns = _("Source"), _("df"), _("Sum of squares"), _("Mean square"), "F", "p"
    return Table(
        columns,
        tuple(_row(name, part) for name, part in shown),
        strong_rows=frozenset(
            row for row, (_name, part) in enumerate(shown) if isinstance(part, doe.FisherCheck) and part.passed is False
        ),
        footnote=join(_divisor(fit), _("Each sum is what the fit would lose without that part."), separator=" "),
    )


def _divisor(fit: doe.SurfaceFit) -> Text:
    errors = fit.errors
    if fit.error_source == "none":
        return _("With no estimate of the noise, there is no F.")
    if fit.error_source == "pure":
        return _("F is against the pure error; bold rows have p < q.")
    if fit.error_source == "lenth" and errors.standard is errors.judging:
        return _("The terms' F is against Lenth's estimate; bold rows have p < q.")
    if errors.standard.freedom < errors.residual.freedom:
        return _("The terms' F is against the residual less the curvature; bold rows have p < q.")
    return _("The terms' F is against the residual; bold rows have p < q.")
