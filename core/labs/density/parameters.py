"""The density lab's controls, and the law that they describe."""

from dataclasses import replace

from practilab.core.base.arrays import HUGE
from practilab.core.base.text import InputError, Text, _
from practilab.core.framework.hiding import is_hidden
from practilab.core.framework.lab import Group
from practilab.core.framework.parameters import (
    SEED,
    Choice,
    Number,
    Option,
    Settings,
    Switch,
    knows_truth,
    simulated,
    view_only,
)
from practilab.core.labs.common import ESTIMATOR, FAN, KERNEL, LOG_X, MOST_POINTS, PRACTICUM, N, practicum
from practilab.core.simulation import laws

MOST_SINGLE_KERNELS = 100

LAW = Choice(
    "law",
    _("Distribution"),
    _("The law that the sample is drawn from."),
    "normal",
    (
        Option("normal", _("Normal")),
        Option("uniform", _("Uniform")),
        Option("exponential", _("Exponential")),
        Option("laplace", _("Laplace")),
        Option("lognormal", _("Lognormal")),
        Option("cauchy", _("Cauchy")),
        Option("student", _("Student's t")),
        Option("gamma", _("Gamma")),
        Option("beta", _("Beta")),
        Option("mixture", _("Two normals")),
    ),
    when=simulated,
)
RULE = Choice(
    "rule",
    _("Choice of h"),
    _("A rule keeps choosing h as the sample changes, until you set h yourself."),
    "reference",
    (
        Option("reference", _("Normal reference")),
        Option("cv", _("Cross-validation")),
        Option("best", _("Best possible"), knows_truth),
        Option("manual", _("By hand")),
    ),
    when=practicum,
    implies=PRACTICUM,
)
K_RULE = Choice(
    "k_rule",
    _("Choice of k"),
    _("k grows as n^⅘, and is 40 at n = 200, until you set it yourself."),
    "auto",
    (Option("auto", _("Follows n")), Option("manual", _("By hand"))),
    when=practicum,
    implies=PRACTICUM,
)


def _place(name: str, label: Text, help_text: Text, default: float, *names: str) -> Number[float]:
    when = LAW.among(*names, given=simulated)
    return Number(name, label, help_text, default, -5, 5, limits=(-1e12, 1e12), when=when)


def _size(name: str, label: Text, help_text: Text, default: float, *names: str) -> Number[float]:
    when = LAW.among(*names, given=simulated)
    return Number(name, label, help_text, default, 0.1, 10, "log", (1e-12, 1e12), when=when)


def _shape(name: str, label: Text, help_text: Text, default: float, law: str, low: float, high: float) -> Number[float]:
    return Number(name, label, help_text, default, low, high, "log", when=LAW.among(law, given=simulated))


def _practicum_layer(name: str, label: Text, help_text: Text, default: bool) -> Switch:
    return Switch(name, label, help_text, default, when=practicum, implies=PRACTICUM)


_CENTRED = ("normal", "laplace", "cauchy", "student")
_SPIKE_AT_ZERO = _("Below 1 the density is infinite at zero.")
_SPIKE_AT_ONE = _("Below 1 the density is infinite at one.")
_MEAN, _DEVIATION = _("The mean of this component."), _("The standard deviation of this component.")
LOCATION = _place("location", _("Centre μ"), _("The law's point of symmetry."), 0.0, *_CENTRED)
SHAPE = _shape("shape", _("Shape"), _SPIKE_AT_ZERO, 2.0, "gamma", 0.2, 50)
SCALE = _size("scale", _("Scale σ"), _("Stretches the law along x."), 1.0, *_CENTRED, "gamma")
FREEDOM = _shape("freedom", _("Degrees of freedom"), _("The fewer, the heavier the tails."), 3.0, "student", 0.5, 100)
LOWER = _place("lower", _("Lower end a"), _("The smallest possible value."), 0.0, "uniform")
UPPER = _place("upper", _("Upper end b"), _("The largest possible value."), 1.0, "uniform")
RATE = _size("rate", _("Rate λ"), _("The reciprocal of the mean."), 1.0, "exponential")
MEDIAN = _size("median", _("Median"), _("Half of the values lie below it."), 1.0, "lognormal")
LOG_SIGMA = _shape("log_sigma", _("σ of ln x"), _("The larger, the longer the right tail."), 0.5, "lognormal", 0.05, 3)
SHAPE_A = replace(_shape("a", _("Shape a"), _SPIKE_AT_ZERO, 2.0, "beta", 0.2, 50), symbol="a")
SHAPE_B = replace(_shape("b", _("Shape b"), _SPIKE_AT_ONE, 5.0, "beta", 0.2, 50), symbol="b")
MEAN_1 = _place("mean_1", _("First mean μ₁"), _MEAN, -1.5, "mixture")
SIGMA_1 = _size("sigma_1", _("First σ₁"), _DEVIATION, 1.0, "mixture")
MEAN_2 = _place("mean_2", _("Second mean μ₂"), _MEAN, 2.0, "mixture")
SIGMA_2 = _size("sigma_2", _("Second σ₂"), _DEVIATION, 0.5, "mixture")
WEIGHT = Number(
    "weight",
    _("Share of the second"),
    _("The probability that a point comes from the second component."),
    0.4,
    0,
    1,
    when=LAW.among("mixture", given=simulated),
)
_LAW_PARAMETERS = (
    *(LOCATION, SHAPE, SCALE, FREEDOM, LOWER, UPPER, RATE, MEDIAN, LOG_SIGMA, SHAPE_A, SHAPE_B),
    *(MEAN_1, SIGMA_1, MEAN_2, SIGMA_2, WEIGHT),
)

H = Number(
    "h",
    _("Bandwidth h"),
    _("The half-width of the window; for the Gaussian kernel, its standard deviation."),
    0.5,
    0.01,
    10,
    "log",
    (1 / HUGE, HUGE),
    when=practicum,
    implies=RULE.to("manual") | PRACTICUM,
    symbol="h",
)
K = Number(
    "k",
    _("Neighbours k"),
    _("The window widens until it holds this many points."),
    40,
    2,
    MOST_POINTS,
    "log",
    when=practicum,
    implies=K_RULE.to("manual") | PRACTICUM,
    symbol="k",
)
SHOW_SAMPLE = Switch("show_sample", _("Sample"), _("A tick for each point."), True)
SHOW_HISTOGRAM = Switch("show_histogram", _("Histogram"), _("Bins by the Freedman–Diaconis rule."), False)
SHOW_TRUTH = Switch("show_truth", _("True density"), _("What the estimates aim at."), True, when=knows_truth)
SHOW_PARZEN = _practicum_layer("show_parzen", _("Rosenblatt–Parzen"), _("The estimate with a fixed window."), True)
SHOW_KNN = _practicum_layer("show_knn", _("Nearest neighbours"), _("The estimate with a fixed count of points."), True)
SHOW_KERNELS = _practicum_layer("show_kernels", _("Single kernels"), _("The bumps that add up to the estimate."), False)
LAYERS = view_only(SHOW_SAMPLE, SHOW_HISTOGRAM, SHOW_TRUTH, SHOW_PARZEN, SHOW_KNN, SHOW_KERNELS, FAN, LOG_X)


def shows_neighbours(settings: Settings) -> bool:
    return settings[SHOW_KNN] and not is_hidden(settings, "estimates", "rival")


_KERNEL, _K = replace(KERNEL, when=practicum, implies=PRACTICUM), replace(K, offered=shows_neighbours)
GROUPS = (
    Group(_("Estimates"), (ESTIMATOR, H, RULE, _KERNEL, _K)),
    Group(_("Sample"), (LAW, replace(N, default=200))),
    Group(_("The law's parameters, seed"), (*_LAW_PARAMETERS, SEED), folded=True),
    Group(_("How k follows n"), (replace(K_RULE, offered=shows_neighbours),), folded=True),
)


def law_of(settings: Settings) -> laws.Law:
    centre, scale = settings[LOCATION], settings[SCALE]
    low, high = settings[LOWER], settings[UPPER]
    if settings[LAW] == "uniform" and not high - low > 1e-12:
        raise InputError(_("The upper end of a range must be above its lower end."), UPPER.name)
    first, second = (
        laws.Normal(settings[mean], settings[sigma]) for mean, sigma in ((MEAN_1, SIGMA_1), (MEAN_2, SIGMA_2))
    )
    return {
        "normal": laws.Normal(centre, scale),
        "uniform": laws.Uniform((low + high) / 2, (high - low) / 2),
        "exponential": laws.Exponential(scale=1 / settings[RATE]),
        "laplace": laws.Laplace(centre, scale),
        "lognormal": laws.Lognormal(scale=settings[MEDIAN], sigma=settings[LOG_SIGMA]),
        "cauchy": laws.Cauchy(centre, scale),
        "student": laws.Student(centre, scale, settings[FREEDOM]),
        "gamma": laws.Gamma(scale=scale, shape=settings[SHAPE]),
        "beta": laws.Beta(a=settings[SHAPE_A], b=settings[SHAPE_B]),
        "mixture": laws.NormalMixture(first=first, second=second, weight=settings[WEIGHT]),
    }[settings[LAW]]
