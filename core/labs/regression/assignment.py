"""The variants of the regression lab."""

from practilab.core.base.text import _
from practilab.core.framework.lab import Assignment
from practilab.core.framework.scene import Reading
from practilab.core.labs.regression.model import RegressionModel
from practilab.core.labs.smoothing.assignment import SECRET, draw_object


def _key(model: RegressionModel) -> list[Reading]:
    n = model.sample.n
    return [
        Reading("sum_of_loo_squares", _("Sum of squares for {name}", name="I₁"), n * model.score("loo")),
        Reading("sum_of_split_squares", _("Sum of squares for {name}", name="I₃"), n // 2 * model.score("split")),
        Reading("beta_by_split", _("β from I₃"), model.sample.tuning(model.kind, model.kernel, "split").beta),
        Reading("best_beta", _("Best possible β"), model.sample.best_beta(model.kind, model.kernel)),
    ]


ASSIGNMENT = Assignment(draw_object, _key, ("step", "beta", "h", "c", "loo", "split", "error", "sigma"), SECRET)
