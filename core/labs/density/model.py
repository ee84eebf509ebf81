"""The density lab's state, turned into a sample, a bandwidth and a number of neighbours."""

from collections.abc import Iterator

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import _
from practilab.core.data.dataset import Dataset
from practilab.core.framework.model import Model, Undefined
from practilab.core.framework.parameters import SEED, SliderRange, Values
from practilab.core.framework.ranges import outside
from practilab.core.framework.scene import Notice
from practilab.core.labs.common import KERNEL, N, fan_notices
from practilab.core.labs.density.parameters import (
    MOST_SINGLE_KERNELS,
    RULE,
    SHOW_KERNELS,
    SHOW_KNN,
    SHOW_PARZEN,
    H,
    K,
    law_of,
)
from practilab.core.labs.density.sample import Sample, data_sample, simulated_sample


class DensityModel(Model):
    @property
    @memo
    def sample(self) -> Sample:
        if self.state.data:
            return data_sample(self.state.data)
        return simulated_sample(law_of(self.settings), self.settings[N], self.settings[SEED])

    @property
    def kernel(self) -> str:
        return self.settings[KERNEL]

    @property
    def k(self) -> int:
        return min(self.settings[K], self.sample.n)

    @property
    def h(self) -> float:
        match self.settings[RULE]:
            case "reference":
                return self.sample.estimator.reference_h(kernel=self.kernel)
            case "cv":
                return self.sample.cross_validated_h(self.kernel)
            case "best":
                return self.sample.best_h(self.kernel)
        return self.settings[H]

    def parzen(self, at: Floats) -> Floats:
        return self.sample.estimator.parzen(at, h=self.h, kernel=self.kernel)

    def knn(self, at: Floats) -> Floats:
        return self.sample.estimator.knn(at, k=self.k)

    def slider_ranges(self) -> dict[str, SliderRange]:
        return {H.name: SliderRange(*self.sample.h_range(self.kernel), self.h), K.name: SliderRange(2, self.sample.n)}

    def pinned_settings(self) -> Values:
        if not self.settings[SHOW_PARZEN]:
            return K.to(self.k) | N.to(self.sample.n)
        return H.to(self.h) | N.to(self.sample.n) | KERNEL.to(self.kernel)

    def dataset(self) -> Dataset:
        return self.state.data or Dataset("", ("x",), self.sample.x[:, None])

    def notices(self) -> Iterator[Notice]:
        sample, settings = self.sample, self.settings
        if self.settings[K] > sample.n and settings[SHOW_KNN]:
            yield Notice(_("k cannot exceed the sample size, so k = {n} is used.", n=sample.n))
        if settings[SHOW_KNN] and len(sample.spikes(self.k)):
            yield Notice(
                _(
                    "Where k points coincide, ρ = 0 and the nearest-neighbour estimate is infinite: "
                    "the curve has a gap there. A larger k closes it."
                ),
                warning=True,
            )
        if settings[SHOW_KERNELS] and sample.n > MOST_SINGLE_KERNELS:
            yield Notice(_("Single kernels are drawn only for n up to {limit}.", limit=MOST_SINGLE_KERNELS), True)
        if hidden := outside(sample.x, sample.view()[0]):
            yield Notice(_("Points outside the fitted view: {count}. They still count.", count=hidden))
        if sample.law:
            try:
                sample.grid()
            except Undefined as error:
                yield Notice(error.message)
        yield from fan_notices(self)
