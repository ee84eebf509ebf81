"""How each density estimate is made at the x under the mouse."""

import numpy as np

from practilab.core.base.text import Text, _, join
from practilab.core.framework.scene import Curve, Layer, Overlay, Points, Role, Rug, floats
from practilab.core.kernel.kernels import KERNELS
from practilab.core.labs.common import input_at, stems, window_shade
from practilab.core.labs.density.model import DensityModel
from practilab.core.labs.density.parameters import SHOW_KNN, SHOW_PARZEN


def _recommended(model: DensityModel, x: float) -> Overlay:
    at, points = floats(x), model.sample.x
    value = model.predict(at)
    layers: list[Layer] = [Points("probe-estimate", Role.ESTIMATE, at, model.x_scale.height(at, value), size=1.5)]
    text: Text = _("Recommended estimate: f({x}) = {value}", x=input_at(model.state, x), value=float(value[0]))
    if (weights := model.fit.contributions(x, points)).any():
        near = weights > 0.01 * weights.max()
        layers = [*stems(points[near], 0.2 * model.view()[1] * weights[near] / weights.max(), 0), *layers]
        count = int(near.sum())
        text = join(text, _(". The stems show what each point adds to it; points that matter: {count}", count=count))
    return Overlay(tuple(layers), text)


def probe(model: DensityModel, x: float) -> Overlay:
    if model.is_recommended:
        return _recommended(model, x)
    sample, at, top = model.sample, floats(x), model.view()[1]
    layers: list[Layer] = []
    lines: list[Text] = []
    if model.settings[SHOW_PARZEN]:
        kernel, h, value = KERNELS[model.kernel], model.h, float(model.parzen(at)[0])
        reach = h * kernel.reach
        near = sample.x[slice(*sample.x.searchsorted([x - reach, np.nextafter(x + reach, np.inf)]))]
        height = 0.2 * top / float(kernel(0))
        layers += [window_shade(x - h, x + h), *stems(near, height * kernel((x - near) / h), 0)]
        layers.append(Points("probe-parzen", Role.ESTIMATE, at, model.x_scale.height(at, floats(value)), size=1.5))
        lines.append(
            _(
                "Rosenblatt–Parzen: f({x}) = ΣK/(nh) = {total}/({n}·{h}) = {value}; points in the window: {count}",
                x=input_at(model.state, x),
                total=value * sample.n * h,
                n=sample.n,
                h=h,
                value=value,
                count=len(near),
            )
        )
    if model.settings[SHOW_KNN]:
        rho, value = float(sample.estimator.radius(at, k=model.k)[0]), float(model.knn(at)[0])
        first, last = sample.x.searchsorted([x - rho * (1 + 1e-9), np.nextafter(x + rho * (1 + 1e-9), np.inf)])
        level = min(float(model.x_scale.height(at, floats(value))[0]), top)
        box = floats(x - rho, x - rho, x + rho, x + rho), floats(0, level, level, 0)
        layers += [
            Curve("probe-radius", Role.RIVAL, *box, faint=True),
            Rug("probe-neighbours", Role.RIVAL, sample.x[first:last]),
            Points("probe-knn", Role.RIVAL, at, model.x_scale.height(at, floats(value)), size=1.5),
        ]
        lines.append(
            _(
                "Nearest neighbours: f({x}) = (k − 1)/(2nρ) = {less_one}/(2·{n}·{rho}) = {value}",
                x=input_at(model.state, x),
                less_one=model.k - 1,
                n=sample.n,
                rho=rho,
                value=value,
            )
        )
    return Overlay(tuple(layers), join(*lines, separator="\n"))
