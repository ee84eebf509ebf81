"""A state of the design-of-experiments lab, turned into a plan, its results and a fit."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from practilab.core import doe
from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, Text, _, blaming, join, subscript
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import column_label, output_label
from practilab.core.data.scales import Levels, Scale, shown_on
from practilab.core.doe.checks import Variance, cochran_test
from practilab.core.doe.terms import is_square
from practilab.core.framework.model import Model, Undefined
from practilab.core.framework.parameters import SEED, Parameter, SliderRange, Values
from practilab.core.framework.scene import Axis, Range
from practilab.core.labs.common import NOISE
from practilab.core.labs.doe import journal
from practilab.core.labs.doe.journal import Observed, Results, Runs
from practilab.core.labs.doe.objects import factor_ranges, object_of
from practilab.core.labs.doe.opening import replicates_of, star_block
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
    STARS,
    STEPS,
    UNIT_NAMES,
    USE_JOURNAL,
    cube_of,
    planned,
)
from practilab.core.labs.doe.run_order import order_in_table, shuffled
from practilab.core.labs.doe.state import DoeState
from practilab.core.labs.doe.terms import aliases_of_dropped, offered_terms, wanted_terms
from practilab.core.labs.doe.traits import coding_of
from practilab.core.simulation.laws import Normal
from practilab.core.simulation.objects import Object
from practilab.core.simulation.streams import Stream, uniforms

_LONGEST_NAME = 12
_COMPOSITES = {
    "orthogonal": doe.orthogonal_composite,
    "rotatable": doe.rotatable_composite,
    "face": doe.face_centred_composite,
}


class DoeModel(Model):
    state: DoeState

    @property
    def factors(self) -> int:
        return self.settings.inputs

    @property
    @memo
    def replicates(self) -> int:
        return replicates_of(self.state.data) if self.state.data else self.settings[REPLICATES]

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
            return coding_of(self.state.data)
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

    def factor_label(self, j: int, *, with_unit: bool = True) -> Text:
        """The name as it is shown, which for an example is in the reader's language."""
        data, name = self.state.data, self.factor_name(j)
        return column_label(data, name, with_unit=with_unit) if data else name

    def scale(self, j: int) -> Scale:
        return self.state.data.scale(j) if self.state.data else None

    def factor_axis(self, j: int, span: Range) -> Axis:
        return Axis(self.factor_label(j), span, scale=self.scale(j))

    def shown_point(self, u: Floats) -> tuple[Text | float, ...]:
        return tuple(shown_on(self.scale(j), value) for j, value in enumerate(u.tolist()))

    def level_name(self, j: int, level: int) -> Text:
        """Such as “x₁ = −1”, or “Time = 80” and “Supplier: A” for named factors."""
        if isinstance(scale := self.scale(j), Levels):
            return join(self.factor_label(j), ": ", scale.show(level))
        if self.has_names:
            return join(self.term_label((j,)), " = ", float(self.coding[0][j] + level * self.coding[1][j]))
        return f"x{subscript(j + 1)} = {'+' if level > 0 else '−'}1"

    @property
    def has_names(self) -> bool:
        return any(not re.fullmatch(r"[uxх]_?[\d₁-₉]", self.factor_name(j).casefold()) for j in range(self.factors))

    def term_label(self, term: doe.Term) -> Text:
        """Such as Time·Temp, or β₁₂ where the factors have no names."""
        if not (term and self.has_names):
            return doe.term_symbol(term)
        names = [self._short_label(j) for j in term]
        return join(names[0], "²") if is_square(term) else join(*names, separator="·")

    def _short_label(self, j: int) -> Text:
        if not isinstance(label := self.factor_label(j, with_unit=False), str):
            return label
        name = label.partition(", ")[0]
        return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"

    @property
    def output_label(self) -> Text:
        return output_label(self.state.data)

    @property
    @memo
    def coded_plan(self) -> Floats:
        if self.state.data:
            return self.coded(self.results.points).round(12)
        k, centre_runs, plan = self.factors, self.settings[CENTRE_RUNS], self.settings[PLAN]
        if plan == "behnken":
            return doe.box_behnken(k, centre_runs)
        if plan in _COMPOSITES:
            return _COMPOSITES[plan](k, centre_runs, self.cube())
        return np.vstack([self.cube(), np.zeros((centre_runs, k))])

    def cube(self) -> Floats:
        match cube_of(self.settings):
            case "fractional":
                with blaming(GENERATORS.name):
                    return doe.fractional_factorial(self.factors, self.settings[GENERATORS])
            case "plackett":
                runs = self.settings[PLACKETT_RUNS]
                return doe.plackett_burman(self.factors, None if runs == "fewest" else int(runs))
        return doe.full_factorial(self.factors)

    @property
    @memo
    def own_points(self) -> Floats:
        """What the lab has planned: the whole plan, or the star points that continue a table."""
        data = self.state.data
        return self.natural(star_block(data, self.settings[STARS]) if data else self.coded_plan)

    def journal_with_plan(self) -> Runs:
        return journal.recorded(self.state.runs, self.own_points, self.replicates)

    def outputs(self, u: Floats, places: Indices) -> Floats:
        """y of the runs at these places of the journal. A simulated run's noise belongs to its place."""
        if not self.settings.simulated:
            return np.append(self.state.runs.y, np.nan)[np.minimum(places, len(self.state.runs.y))]
        noise = Normal().quantile(uniforms(self.settings[SEED], Stream.NOISE, places.max(initial=0) + 1))
        return object_of(self.settings).signal(u) + self.sigma * noise[places]

    @property
    @memo
    def places(self) -> Indices:
        return journal.locate(self.state.runs, self.own_points, self.replicates)

    @property
    @memo
    def sheet(self) -> Observed:
        """Every run of the present plan: a table's rows, and then the lab's own points, replicate by replicate."""
        u, y = self.own_points.repeat(self.replicates, axis=0), self.outputs(self.own_points[:, None], self.places)
        order, data = shuffled(y.size, self.settings[SEED]), self.state.data
        if data is None:
            return Observed(u, y.ravel(), None, order)
        assert data.y is not None
        blocks = data.blocks
        if y.size:  # They are made later, so they are a block of their own.
            blocks = np.zeros(len(data.y)) if blocks is None else blocks
            blocks = np.append(blocks, np.full(y.size, blocks.max() + 1))
        order = np.append(order_in_table(data), order + len(data.y))
        return Observed(np.vstack([data.x, u]), np.append(data.y, y), blocks, order)

    @property
    @memo
    def results(self) -> Results:
        """The present plan with its outputs."""
        if self.state.data:
            return Results.of_rows(self.sheet.u, self.sheet.y, self.sheet.blocks)
        return Results(self.own_points, self.sheet.y.reshape(len(self.own_points), -1))

    @property
    @memo
    def earlier(self) -> Results:
        """The journal's runs that the present plan does not use."""
        places, u = journal.with_factors(self.state.runs, self.factors)
        unused = ~np.isin(places, self.places)
        return Results.of_rows(u[unused], self.outputs(u[unused], places[unused]))

    @property
    @memo
    def terms(self) -> tuple[doe.Term, ...]:
        return wanted_terms(self.settings)

    @property
    def uses_journal(self) -> bool:
        return self.settings[USE_JOURNAL] and planned(self.settings) and bool(self.earlier.counts.any())

    @property
    def fit(self) -> doe.SurfaceFit:
        return self.fit_to(self.uses_journal)[0]

    @property
    def observed(self) -> Observed:
        """The runs of the fit."""
        return self.fit_to(self.uses_journal)[1]

    @memo
    def fit_to(self, earlier_too: bool) -> tuple[doe.SurfaceFit, Observed]:
        runs, data = self.sheet.measured(), self.state.data
        if earlier_too:
            u, y, _blocks = self.earlier.rows()
            order = np.append(runs.order + len(y), np.arange(len(y)) + 1)
            runs = Observed(np.vstack([runs.u, u]), np.append(runs.y, y), None, order)
        typing = not self.settings.simulated and not np.isfinite(self.sheet.y).all()
        if not len(runs.y):
            if typing:
                raise Undefined(_("There are no measurements yet. Type or paste y on the page “Plan” or “Runs”."))
            raise InputError(_("The formula is undefined at every run. Move the plan, or change the formula."))
        if typing and (waiting := self._waiting_terms(runs)):
            if data is None:
                raise Undefined(_("Some runs are not measured yet, and {terms} need them.", terms=waiting))
            assert data.y is not None
            runs = Observed(data.x, data.y, data.blocks, self.sheet.order[: len(data.y)])
        return self._fitted(runs.u, runs.y, runs.blocks), runs

    def _fitted(self, u: Floats, y: Floats, blocks: Floats | None) -> doe.SurfaceFit:
        (centre, step), q = self.coding, self.settings[SIGNIFICANCE]
        fit = partial(doe.fit_surface, u, y, blocks=blocks, centre=centre, step=step, significance=q)
        if not self.settings[DROPPED]:
            return fit(terms=self.terms)
        gone = aliases_of_dropped(self.settings, fit(terms=offered_terms(self.settings)).aliased)
        rest = fit(terms=[term for term in self.terms if all(term != alias.term for alias in gone)])
        return replace(rest, aliased=(*rest.aliased, *gone))

    def _waiting_terms(self, runs: Observed) -> tuple[Text, ...]:
        """Those that the whole plan can estimate, and the runs measured so far cannot."""
        whole = self._fitted(self.sheet.u, np.zeros(len(self.sheet.u)), self.sheet.blocks).terms
        try:
            so_far = self._fitted(runs.u, runs.y, runs.blocks).terms
        except InputError:
            so_far = ((),)
        return tuple(self.term_label(term) for term in whole if term not in so_far)

    @property
    def cochran(self) -> doe.Check:
        """Over the rows of the plan, so that several centre runs do not pass for unequal replicates."""
        fit, results = self.fit, self.results
        if self.uses_journal or self.state.data or not fit.pure_error.variance > 0:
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

    def block_shifts(self, blocks: Floats) -> Floats:
        """The fitted effect of each of these blocks, or 0 for one that the fit has not seen."""
        effects = dict(zip(self.fit.block_labels, self.fit.block_effects.tolist(), strict=True))
        return np.array([effects.get(block, 0.0) for block in blocks.tolist()])

    def theoretical_variances(self) -> Floats:
        """The diagonal of σ²(XᵀX)⁻¹."""
        return np.asarray(self.sigma**2 * (self.fit.solution.weights**2).sum(axis=1))

    def predict(self, at: Floats) -> Floats:
        return self.fit.predict(at)

    def band(self, at: Floats) -> tuple[Floats, Floats] | None:
        return None if self.fit.error_source == "none" else self.fit.band(at)

    @property
    @memo
    def anova(self) -> doe.Anova:
        return doe.analysis_of_variance(self.fit)

    @property
    @memo
    def studentised(self) -> doe.Studentised | None:
        return doe.studentised(self.fit)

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
        runs, names = self.sheet.measured(), tuple(map(self.factor_name, range(self.factors)))
        if (data := self.state.data) and len(runs.y) == len(data.x):
            return data
        measured = Dataset("", names, runs.u, "y", runs.y, runs.blocks)
        return replace(measured, y_name=data.y_name, scales=data.scales, example=data.example) if data else measured
