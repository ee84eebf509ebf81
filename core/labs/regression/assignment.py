"""The variants of the regression lab."""

from practilab.core.framework.lab import Assignment
from practilab.core.labs.regression.model import RegressionModel
from practilab.core.labs.smoothing.assignment import SECRET, draw_object


def _key(model: RegressionModel) -> dict[str, float]:
    n = model.sample.n
    return {
        "sum_of_loo_squares": n * model.score("loo"),
        "sum_of_split_squares": n // 2 * model.score("split"),
        "beta_by_split": model.sample.tuning(model.kind, model.kernel, "split").beta,
        "best_beta": model.sample.best_beta(model.kind, model.kernel),
    }


ASSIGNMENT = Assignment(draw_object, _key, ("step", "beta", "h", "c", "loo", "split", "error", "sigma"), SECRET)
