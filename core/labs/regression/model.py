"""The regression lab's model: the shared smoothing, a picked point, and the step-by-step search."""

from collections.abc import Iterator

import numpy as np

from practilab.core.base.memo import memo
from practilab.core.base.text import _
from practilab.core.data.dataset import Dataset
from practilab.core.framework.parameters import SliderRange
from practilab.core.framework.scene import Notice, floats
from practilab.core.framework.state import LabState
from practilab.core.kernel.tuning import SearchStep
from practilab.core.labs.regression.parameters import ITERATION, ITERATIONS, METHOD, METHODS, PICKED
from practilab.core.labs.smoothing.model import SmoothingModel
from practilab.core.labs.smoothing.notices import curve_notices
from practilab.core.labs.smoothing.sample import MOST_EXAMINED, Sample
from practilab.core.regression import KernelRegression


@memo
def _search(sample: Sample, method: str, kernel: str, criterion: str) -> list[SearchStep]:
    smoother = sample.smoother(KernelRegression)

    def score(beta: float) -> float:
        # The same examined points as the plotted curve, so the trials lie on it.
        return float(smoother.scores([smoother.h_for(beta)], kernel=kernel, criterion=criterion, most=MOST_EXAMINED)[0])

    return METHODS[method](score)


@memo
def _without(sample: Sample, index: int) -> KernelRegression:
    return KernelRegression(np.delete(sample.x, index), np.delete(sample.y, index))


class RegressionModel(SmoothingModel):
    kind = KernelRegression

    @property
    def picked(self) -> int | None:
        number = self.settings[PICKED]
        return number - 1 if 0 < number <= self.sample.n and not self.is_recommended else None

    def with_data(self, data: Dataset) -> LabState:
        """Removing a point renumbers the rest, so none stays picked."""
        return super().with_data(data).with_values(PICKED.to(0) if len(data.x) < self.sample.n or data.table else {})

    def without_picked(self, index: int) -> tuple[KernelRegression, float]:
        """The estimate from all the other points, and its prediction at this one."""
        others = _without(self.sample, index)
        return others, float(others.predict(floats(self.sample.x[index]), h=self.h, kernel=self.kernel, fill=True)[0])

    @property
    def search(self) -> list[SearchStep]:
        return _search(self.sample, self.settings[METHOD], self.kernel, self.criterion)

    @property
    def last_iteration(self) -> int:
        return ITERATIONS[self.settings[METHOD]]

    @property
    def search_so_far(self) -> list[SearchStep]:
        return self.search[: self.settings[ITERATION]]

    def right_end(self) -> float:
        """The estimate at the largest x, where the window is one-sided."""
        return float(self.predict(floats(self.sample.x.max()))[0])

    def tuned_error(self, criterion: str) -> float:
        return self.sample.error(self.kind, self.sample.tuning(self.kind, self.kernel, criterion).h, self.kernel)

    def least_error(self) -> float:
        return float(
            self.sample.errors(self.kind, floats(self.sample.best_beta(self.kind, self.kernel)), self.kernel)[0]
        )

    def slider_ranges(self) -> dict[str, SliderRange]:
        return super().slider_ranges() | {
            PICKED.name: SliderRange(1, self.sample.n),
            ITERATION.name: SliderRange(1, self.last_iteration),
        }

    def notices(self) -> Iterator[Notice]:
        if (index := self.picked) is not None:
            y, predicted = float(self.sample.y[index]), self.without_picked(index)[1]
            yield Notice(
                _(
                    "Point {number}: y = {y}, the others predict {predicted}, and the residual is {residual}. "
                    "I₁ is the mean of such residuals squared.",
                    number=index + 1,
                    y=y,
                    predicted=predicted,
                    residual=y - predicted,
                )
            )
        yield from curve_notices(self)
