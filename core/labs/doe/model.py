"""A state of the design-of-experiments lab, turned into a plan, its results and a fit."""

import re
from typing import Any

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, Text, _, blaming, join, subscript
from practilab.core.data.dataset import Dataset
from practilab.core.data.scales import Levels, Scale
from practilab.core.doe.checks import Variance, cochran_test
from practilab.core.framework.model import Model, Undefined
from practilab.core.framework.parameters import SEED, Parameter, Settings, SliderRange, Values
from practilab.core.framework.scene import Axis, Range
from practilab.core.labs.common import NOISE
from practilab.core.labs.doe import journal
from practilab.core.labs.doe.journal import Results, Runs
from practilab.core.labs.doe.objects import factor_ranges, object_of
from practilab.core.labs.doe.parameters import (
    CENTRE_RUNS,
    CENTRES,
    DROPPED,
    GENERATORS,
    MODEL,
    NAMES,
    PLACKETT_RUNS,
    PLAN,
    REPLICATES,
    SIGNIFICANCE,
    STEPS,
    UNIT_NAMES,
    USE_JOURNAL,
    cube_of,
    measured,
)
from practilab.core.labs.doe.state import DoeState
from practilab.core.simulation.laws import Normal
from practilab.core.simulation.objects import Object
from practilab.core.simulation.streams import Stream, uniforms

_PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def term_name(term: doe.Term) -> str:
    return "".join(str(j + 1) for j in term) or "0"


def dropped_terms(settings: Settings) -> set[str]:
    return {"".join(sorted(name)) for name in re.findall(r"[0-9]+", settings[DROPPED].translate(_PLAIN_DIGITS))}


def all_terms(settings: Settings) -> tuple[doe.Term, ...]:
    return doe.model_terms(settings.inputs, settings[MODEL])


class DoeModel(Model):
    state: DoeState

    @property
    def factors(self) -> int:
        return self.settings.inputs

    @property
    def replicates(self) -> int:
        return self.settings[REPLICATES]

    @property
    def truth(self) -> Object | None:
        return object_of(self.settings) if self.settings.knows_truth else None

    @property
    def sigma(self) -> float:
        return object_of(self.settings).noise_sigma(self.settings[NOISE])

    @property
    @memo
    def coding(self) -> tuple[Floats, Floats]:
        """The centre and the steps."""
        if self.state.data:
            return doe.infer_coding(self.state.data.x)
        centre, step = (np.array([self.settings[each] for each in kind[: self.factors]]) for kind in (CENTRES, STEPS))
        for j in np.flatnonzero(step < 1e-9 * np.abs(centre)):
            raise InputError(_("The step is too small beside the centre: it would be lost in rounding."), STEPS[j].name)
        return centre, step

    def coded(self, u: Floats) -> Floats:
        return (u - self.coding[0]) / self.coding[1]

    def natural(self, coded: Floats) -> Floats:
        return self.coding[0] + coded * self.coding[1]

    def factor_name(self, j: int) -> str:
        if self.state.data:
            return self.state.data.x_names[j]
        name, unit = self.settings[NAMES[j]], self.settings[UNIT_NAMES[j]]
        return (name or "u" + subscript(j + 1)) + (f", {unit}" if unit else "")

    def scale(self, j: int) -> Scale:
        return self.state.data.scale(j) if self.state.data else None

    def factor_axis(self, j: int, span: Range) -> Axis:
        return Axis(self.factor_name(j), span, scale=self.scale(j))

    def level_name(self, j: int, level: int) -> Text:
        """Such as “x₁ = −1”, or “Supplier: A” for a factor in words."""
        if isinstance(scale := self.scale(j), Levels):
            return join(self.factor_name(j), ": ", scale.show(level))
        return f"x{subscript(j + 1)} = {'+' if level > 0 else '−'}1"

    @property
    def output_name(self) -> str:
        return self.state.data.y_name if self.state.data else "y"

    @property
    @memo
    def coded_plan(self) -> Floats:
        if self.state.data:
            return self.coded(self.results.points).round(12)
        k, centre_runs, plan = self.factors, self.settings[CENTRE_RUNS], self.settings[PLAN]
        cube = self._cube()
        if plan == "orthogonal":
            return doe.orthogonal_composite(k, centre_runs, cube)
        if plan == "rotatable":
            return doe.rotatable_composite(k, centre_runs, cube)
        return np.vstack([cube, np.zeros((centre_runs, k))])

    def _cube(self) -> Floats:
        match cube_of(self.settings):
            case "fractional":
                with blaming(GENERATORS.name):
                    return doe.fractional_factorial(self.factors, self.settings[GENERATORS])
            case "plackett":
                runs = self.settings[PLACKETT_RUNS]
                return doe.plackett_burman(self.factors, None if runs == "fewest" else int(runs))
        return doe.full_factorial(self.factors)

    def journal_with_plan(self) -> Runs:
        return journal.recorded(self.state.journal, self.results.points, self.replicates)

    def outputs(self, u: Floats, places: Indices) -> Floats:
        """y of the runs at these places of the journal. A simulated run's noise belongs to its place."""
        if measured(self.settings):
            return np.append(self.state.journal.y, np.nan)[np.minimum(places, len(self.state.journal.y))]
        noise = Normal().quantile(uniforms(self.settings[SEED], Stream.NOISE, places.max(initial=0) + 1))
        return object_of(self.settings).signal(u) + self.sigma * noise[places]

    @property
    @memo
    def places(self) -> Indices:
        return journal.locate(self.state.journal, self.natural(self.coded_plan), self.replicates)

    @property
    @memo
    def results(self) -> Results:
        """The present plan with its outputs."""
        if data := self.state.data:
            assert data.y is not None
            return Results.of_rows(data.x, data.y, data.blocks)
        points = self.natural(self.coded_plan)
        return Results(points, self.outputs(points[:, None], self.places))

    @property
    @memo
    def earlier(self) -> Results:
        """The journal's runs that the present plan does not use."""
        if self.state.data:
            return Results.of_rows(np.empty((0, self.factors)), np.empty(0))
        places, u = journal.with_factors(self.state.journal, self.factors)
        unused = ~np.isin(places, self.places)
        return Results.of_rows(u[unused], self.outputs(u[unused], places[unused]))

    @property
    @memo
    def terms(self) -> tuple[doe.Term, ...]:
        offered, dropped = all_terms(self.settings), dropped_terms(self.settings)
        unknown = dropped - set(map(term_name, offered[1:]))
        if unknown or (self.settings[DROPPED] and not dropped):
            names = tuple(map(term_name, offered[1:]))
            raise InputError(_("The terms that can be switched off are: {names}.", names=names), DROPPED.name)
        return tuple(term for term in offered if term_name(term) not in dropped)

    @property
    def uses_journal(self) -> bool:
        return self.settings[USE_JOURNAL] and bool(self.earlier.counts.any())

    def _observations(self, earlier_too: bool) -> tuple[Floats, Floats, Floats | None]:
        u, y, blocks = self.results.rows()
        if earlier_too:
            more_u, more_y, _blocks = self.earlier.rows()
            return np.vstack([u, more_u]), np.append(y, more_y), None
        return u, y, blocks

    @property
    def fit(self) -> doe.SurfaceFit:
        return self.fit_to(self.uses_journal)

    @memo
    def fit_to(self, earlier_too: bool) -> doe.SurfaceFit:
        (u, y, blocks), terms, (centre, step) = self._observations(earlier_too), self.terms, self.coding
        typing = measured(self.settings) and not np.isfinite(self.results.y).all()
        if not len(y):
            if typing:
                raise Undefined(_("There are no measurements yet. Type or paste y on the page “Plan” or “Runs”."))
            raise InputError(_("The formula is undefined at every run. Move the plan, or change the formula."))
        try:
            significance = self.settings[SIGNIFICANCE]
            return doe.fit_surface(
                u, y, blocks=blocks, terms=terms, centre=centre, step=step, significance=significance
            )
        except InputError as error:
            if typing:
                raise Undefined(join(_("Some runs are not measured yet. "), error.message)) from None
            raise  # The plan, the model and the object share the blame, so no one control takes it.

    @property
    def cochran(self) -> doe.Check:
        """Over the rows of the plan, so that several centre runs do not pass for unequal replicates."""
        fit, results = self.fit, self.results
        if self.uses_journal or not fit.pure_error.variance > 0:
            return fit.cochran
        made = np.isfinite(results.y)
        rows, groups = np.unique(np.nonzero(made)[0], return_inverse=True)
        scatter = results.scatter[made]
        within_rows = Variance.of(scatter, len(scatter) - len(rows), 0)
        return cochran_test(groups, scatter, within_rows, self.settings[SIGNIFICANCE])

    def fit_if_any(self) -> doe.SurfaceFit | None:
        """None while the measurements are still too few."""
        try:
            return self.fit
        except Undefined:
            return None

    @memo
    def theoretical_variances(self) -> Floats:
        """The diagonal of σ²(XᵀX)⁻¹."""
        matrix = doe.model_matrix(self.coded(self._observations(self.uses_journal)[0]), self.fit.terms)
        return np.asarray(self.sigma**2 * (np.linalg.pinv(matrix) ** 2).sum(axis=1))

    def error_around(self, reach: Floats) -> float:
        """The mean squared distance between the model and φ, within this reach of the centre."""
        shares = uniforms(0, Stream.INPUTS, 512 * self.factors).reshape(512, -1)
        u = self.coding[0] + reach * (2 * np.vstack([shares, 1 - shares]) - 1)
        squares = (self.fit.predict(u) - object_of(self.settings).signal(u)) ** 2
        if not np.isfinite(squares).any():
            raise Undefined(_("The formula is undefined around the centre."))
        return float(np.nanmean(squares))

    def slider_ranges(self) -> dict[str, SliderRange]:
        slider_ranges = {}
        for j, (low, high) in enumerate(factor_ranges(self.settings)):
            if low < high:
                slider_ranges[CENTRES[j].name] = SliderRange(low, high)
                slider_ranges[STEPS[j].name] = SliderRange((high - low) / 200, (high - low) / 2)
        return slider_ranges

    def pinned_settings(self) -> Values:
        wanted: list[Parameter[Any]] = [MODEL] if self.state.data else [MODEL, *CENTRES[:2], STEPS[0], SEED]
        return {each.name: self.settings[each] for each in wanted}

    def dataset(self) -> Dataset:
        u, y, blocks = self.results.rows()
        return self.state.data or Dataset(
            "", tuple(map(self.factor_name, range(self.factors))), u, self.output_name, y, blocks
        )
