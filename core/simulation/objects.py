"""Simulated objects: y = φ(u) + noise, with the noise level relative to the signal."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from practilab.core.base.arrays import HUGE, Floats, Mask
from practilab.core.base.text import InputError, _
from practilab.core.formula.evaluation import Formula
from practilab.core.simulation.laws import NOISE_LAWS, Normal
from practilab.core.simulation.streams import Stream, uniforms

Box = tuple[tuple[float, float], ...]
_NORMAL_INPUT = Normal(0.5, 1 / 6)
_CUT = 0.0013498980316301
"""Normal inputs fill the range with ±3 standard deviations; this is the share cut off on each side."""


@dataclass(frozen=True)
class Object:
    """A signal φ over a fixed range of each input."""

    formula: Formula
    box: Box

    def __post_init__(self) -> None:
        if any(not high - low > 1e-9 * max(abs(low), abs(high), 1e-50) for low, high in self.box):
            raise InputError(_("The upper end of a range must be above its lower end."))

    def signal(self, u: Floats) -> Floats:
        """φ at each row of u; NaN where it is undefined."""
        values = self.formula(**dict(zip(self.formula.variables, np.moveaxis(u, -1, 0), strict=True)))
        return np.where(np.abs(values) <= HUGE, values, np.nan)

    def spread_over(self, shares: Floats) -> Floats:
        """Points of the unit cube, carried into the box."""
        low, high = np.array(self.box).T
        # Rounding could pass the upper end, where a root such as √(high − u) is undefined.
        return np.asarray(np.minimum(low + shares * (high - low), high))

    def noise_sigma(self, level: float) -> float:
        return level * _signal_spread(self)


@cache
def _quadrature(inputs: int) -> tuple[Floats, Floats]:
    """Gauss and Legendre's points in the unit cube, and their weights."""
    panels, order = {1: (1024, 4), 2: (32, 4), 3: (6, 5), 4: (2, 6)}.get(inputs, (1, 5))
    nodes, weights = np.polynomial.legendre.leggauss(order)
    nodes = ((np.arange(panels)[:, None] + (nodes + 1) / 2) / panels).ravel()
    grid = np.stack(np.meshgrid(*[nodes] * inputs), axis=-1).reshape(-1, inputs)
    return grid, np.prod(np.meshgrid(*[np.tile(weights, panels)] * inputs), axis=0).ravel()


@lru_cache(maxsize=16)
def _signal_spread(simulated: Object) -> float:
    """The standard deviation of φ over the box; 1 if φ is constant."""
    grid, weight = _quadrature(len(simulated.box))
    signal = simulated.signal(simulated.spread_over(grid))
    defined = np.isfinite(signal)
    if not defined.any():
        raise InputError(_("The formula is undefined over the whole range. Change one of them."), "formula")
    signal, weight = signal[defined], weight[defined]
    spread = float(np.sqrt(np.average((signal - np.average(signal, weights=weight)) ** 2, weights=weight)))
    return spread if spread > 1e-13 * np.abs(signal).max() else 1.0


@dataclass(frozen=True)
class Channel:
    """An object with the law of its inputs, its noise and its outliers; `shift` is δ in units of σ."""

    object: Object
    inputs: str = "grid"
    noise_law: str = "normal"
    level: float = 0.3
    growing: bool = False
    share: float = 0.0
    shift: float = 0.0
    both_sides: bool = False

    @property
    def sigma(self) -> float:
        return self.object.noise_sigma(self.level)

    def sigma_at(self, x: Floats) -> Floats:
        """σ at each row of x. Growing noise rises with the first input from 0.2σ to 1.8σ."""
        low, high = self.object.box[0]
        position = np.clip((x[:, 0] - low) / (high - low), 0, 1)
        return self.sigma * (0.2 + 1.6 * position if self.growing else np.ones(len(x)))

    def components(self) -> list[tuple[float, float]]:
        """The weight and shift of each part of f(y|x), the main part first."""
        delta = self.shift * self.sigma
        if self.both_sides:
            return [(1 - self.share, 0.0), (self.share / 2, delta), (self.share / 2, -delta)]
        return [(1 - self.share, 0.0), (self.share, delta)]

    def input_quantile(self, p: Floats) -> Floats:
        """The inputs that lie at the probabilities p, rows × inputs."""
        if self.inputs == "normal":
            p = _NORMAL_INPUT.quantile(_CUT + p * (1 - 2 * _CUT)).clip(0, 1)
        return self.object.spread_over(p)

    def input_density(self, shares: Floats) -> Floats:
        """The density of the inputs at each row of shares, with the box taken as the unit cube."""
        if self.inputs == "normal":
            return np.asarray(np.prod(_NORMAL_INPUT.density(shares) / (1 - 2 * _CUT), axis=1))
        return np.ones(len(shares))

    def draw(self, n: int, seed: int) -> tuple[Floats, Floats, Mask]:
        """x, y and which points are outliers. Points where φ is undefined are left out."""
        if len(self.object.box) > 1:
            streams = (Stream.INPUTS, Stream.SECOND_INPUT)
            shares = np.column_stack([uniforms(seed, stream, n) for stream in streams])
        else:
            shares = (np.linspace(0, 1, n) if self.inputs == "grid" else uniforms(seed, Stream.INPUTS, n))[:, None]
        x = self.input_quantile(shares)
        noise = NOISE_LAWS[self.noise_law].quantile(uniforms(seed, Stream.NOISE, n))
        y = self.object.signal(x) + self.sigma_at(x) * noise
        outliers = np.zeros(n, dtype=bool)
        if self.share > 0:
            # Each pair of numbers belongs to one point, so raising n or a keeps the earlier outliers.
            chance, side = uniforms(seed, Stream.OUTLIERS, 2 * n).reshape(n, 2).T
            outliers = chance < self.share
            y += outliers * np.where(self.both_sides & (side < 0.5), -1, 1) * self.shift * self.sigma
        kept = np.isfinite(y)
        return (x, y, outliers) if kept.all() else (x[kept], y[kept], outliers[kept])
