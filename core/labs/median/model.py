"""The median lab's model: two smoothers, a parametric fit, and the characteristics that compare them."""

from collections.abc import Iterator

import numpy as np

from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, Text, _, instructing, join
from practilab.core.characteristics import Characteristics, estimate_characteristics
from practilab.core.fitting.held_out import held_out_loss
from practilab.core.fitting.linear import Loss
from practilab.core.fitting.parametric import ParametricFit, fit_polynomial, fit_typed
from practilab.core.framework.model import Undefined
from practilab.core.framework.parameters import Values
from practilab.core.framework.scene import Notice, Reading
from practilab.core.labs.median.fit_readings import fit_readings, inputs_reading
from practilab.core.labs.median.parameters import DEGREE, MODEL, MODEL_FORMULA, QUANTILE, START
from practilab.core.labs.smoothing.model import SmoothingModel
from practilab.core.labs.smoothing.notices import curve_notices
from practilab.core.labs.smoothing.sample import Sample
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression
from practilab.core.simulation.population import exact_characteristics

Structure = int | tuple[str, str]
"""A polynomial's degree, or a typed formula with its starting values."""
_CLEARLY_ABOVE_ONE = 1.001
_ON_THE_PAGES = ("identity_ratio", "closeness", "correlation", "fit_ratio")


@memo
def _fits(sample: Sample) -> dict[tuple[Structure, Loss], ParametricFit]:
    return {}


@memo
def _held_out_losses(sample: Sample) -> dict[Structure, float]:
    return {}


class MedianModel(SmoothingModel):
    kind = MedianRegression

    @property
    def quantile(self) -> float:
        return self.settings[QUANTILE]

    def pinned_settings(self) -> Values:
        return super().pinned_settings() | (QUANTILE.to(self.quantile) if self.is_recommended else {})

    @property
    def structure(self) -> Structure:
        if self.settings[MODEL] == "formula":
            return self.settings[MODEL_FORMULA], self.settings[START]
        return self.settings[DEGREE]

    def fit(self, structure: Structure, loss: Loss = "absolute") -> ParametricFit:
        known, x, y = _fits(self.sample), self.sample.inputs, self.sample.y
        if (structure, loss) not in known:
            # Least squares also start from the other fit, so that both number their peaks alike.
            first = self.fit(structure).parameters if loss == "squared" and not isinstance(structure, int) else None
            try:
                if isinstance(structure, int):
                    known[structure, loss] = fit_polynomial(x, y, structure, loss)
                else:
                    known[structure, loss] = fit_typed(structure[0], x, y, first or structure[1], loss)
            except InputError as error:  # The first page has no controls for the model, so name the culprit.
                raise InputError(_("Parametric model: {problem}", problem=error.message), error.parameter) from None
        return known[structure, loss]

    def held_out(self, structure: Structure) -> float:
        known = _held_out_losses(self.sample)
        if structure not in known:
            known[structure] = held_out_loss(self.fit(structure), self.sample.inputs, self.sample.y)
        if np.isnan(known[structure]):
            raise Undefined(_("Fitted without some of the points, the model is undefined at them."))
        return known[structure]

    def fits_gap(self) -> float:
        """How far the least-squares fit lies above the other, on average over the sample."""
        x = self.sample.inputs
        return float(np.mean(self.fit(self.structure, "squared").predict(x) - self.fit(self.structure).predict(x)))

    def own_readings(self) -> Iterator[Reading]:
        if self.state.data:
            yield inputs_reading(self.state.data)
        for loss in ("absolute", "squared"):
            yield from fit_readings(self.fit(self.structure, loss), self.sample)

    @memo
    def estimated(self, structure: Structure, with_squares: bool = False) -> Characteristics:
        x, curves = self.sample.inputs, (self.fitted(MedianRegression), self.fitted(KernelRegression))
        squares = self.fit(structure, "squared").predict(x) if with_squares else None
        return estimate_characteristics(self.sample.y, *curves, self.fit(structure).predict(x), squares)

    def exact(self) -> Characteristics:
        structure, channel = self.structure, self.sample.known_channel()
        try:
            if isinstance(structure, int):
                return exact_characteristics(channel, structure)
            return exact_characteristics(channel, structure[0], start=structure[1])
        except InputError as error:  # A model can suit the sample and yet be undefined between its points.
            raise Undefined(error.message) from None

    def characteristic(self, name: str, *, exact: bool = False) -> float:
        found = self.exact() if exact else self.estimated(self.structure)
        value: float = getattr(found, name)
        if np.isnan(value):
            raise Undefined(found.reasons[name])
        return value

    def notices(self) -> Iterator[Notice]:
        if not self.fit(self.structure).converged:
            yield Notice(
                instructing(_("The fit did not converge."), _("Try other starting values, or a simpler formula.")), True
            )
        reasons = self.estimated(self.structure).reasons
        if causes := dict.fromkeys(reasons[name] for name in _ON_THE_PAGES if name in reasons):
            yield Notice(join(_("Some ratios are undefined."), *causes, separator=" "))
        if self.estimated(self.structure).closeness > 1 + 1e-9:
            yield Notice(self._why_closeness_exceeds_one())
        yield from self.smoothing_notices()

    def smoothing_notices(self) -> Iterator[Notice]:
        return curve_notices(self)

    def _why_closeness_exceeds_one(self) -> Text:
        if self.sample.channel is None:
            return _("The closeness exceeds 1: smoothing and sampling can cause that, and the bound itself can fail.")
        try:
            exact = self.characteristic("closeness", exact=True)
        except Undefined as error:
            return _("The closeness exceeds 1, but it has no exact value. {reason}", reason=error.message)
        if exact > _CLEARLY_ABOVE_ONE:
            return _(
                "The closeness exceeds 1 because the paper's bound fails here: its exact value is {exact}.", exact=exact
            )
        return _(
            "The closeness exceeds 1 only through the estimate's error: its exact value is {exact:3}.", exact=exact
        )
