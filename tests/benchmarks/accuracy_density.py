"""The recommended density estimate against a Gaussian kernel with Sheather and Jones's h."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats

from practilab.core.density import fit_density

SIZES = (150, 200, 300)
REPEATS = 20


@dataclass
class Mixture:
    """Of frozen scipy laws, each with its share."""

    parts: list

    def pdf(self, x):
        return sum(share * law.pdf(x) for share, law in self.parts)

    def rvs(self, size, random_state):
        counts = random_state.multinomial(size, [share for share, _law in self.parts])
        return np.concatenate(
            [law.rvs(size=k, random_state=random_state) for k, (_share, law) in zip(counts, self.parts, strict=True)]
        )


def normals(*parts):
    return Mixture([(share, stats.norm(mean, sigma)) for share, mean, sigma in parts])


# The mixtures with quoted names are those of Marron and Wand (1992).
DESIGN_LAWS = {
    "normal": stats.norm(),
    "uniform": stats.uniform(2, 3),
    "exponential": stats.expon(),
    "Laplace": stats.laplace(),
    "lognormal, σ = 1": stats.lognorm(1),
    "Student, 3": stats.t(3),
    "gamma, 2": stats.gamma(2),
    "beta, 2 and 5": stats.beta(2, 5),
    "triangular": stats.triang(0.5, -1, 2),
    "“kurtotic”": normals((2 / 3, 0, 1), (1 / 3, 0, 0.1)),
    "“bimodal”": normals((0.5, -1, 2 / 3), (0.5, 1, 2 / 3)),
    "“separated bimodal”": normals((0.5, -1.5, 0.5), (0.5, 1.5, 0.5)),
    "“skewed bimodal”": normals((0.75, 0, 1), (0.25, 1.5, 1 / 3)),
    "“claw”": normals((0.5, 0, 1), *((0.1, i / 2 - 1, 0.1) for i in range(5))),
    "beta, 2 and 2": stats.beta(2, 2),
    "half-normal from 5": stats.halfnorm(5),
    "two Laplace peaks": Mixture([(0.5, stats.laplace(-1.5)), (0.5, stats.laplace(1.5))]),
    "two uniform blocks": Mixture([(0.5, stats.uniform()), (0.5, stats.uniform(2))]),
}
"""The estimate's constants were chosen on these."""
OTHER_LAWS = {
    "logistic": stats.logistic(),
    "Cauchy": stats.cauchy(),
    "Gumbel, left": stats.gumbel_l(),
    "gamma, 5, from −20": stats.gamma(5, -20),
    "Weibull, 1.5": stats.weibull_min(1.5),
    "exponential, negated, to 7": stats.weibull_max(1, 7),
    "lognormal, σ = 0.5": stats.lognorm(0.5),
    "lognormal, σ = 2, from 100": stats.lognorm(2, 100),
    "Pareto, 2": stats.pareto(2),
    "beta, 3 and 1": stats.beta(3, 1),
    "normal cut at −1 and 2": stats.truncnorm(-1, 2),
    "triangular, lopsided": stats.triang(0.2),
    "“skewed”": normals((0.2, 0, 1), (0.2, 0.5, 2 / 3), (0.6, 13 / 12, 5 / 9)),
    "“strongly skewed”": normals(*((1 / 8, 3 * ((2 / 3) ** i - 1), (2 / 3) ** i) for i in range(8))),
    "“outlier”": normals((0.1, 0, 1), (0.9, 0, 0.1)),
    "“trimodal”": normals((0.45, -1.2, 0.6), (0.45, 1.2, 0.6), (0.1, 0, 0.25)),
    "“asymmetric claw”": normals((0.5, 0, 1), *((2 ** (1 - i) / 31, i + 0.5, 2.0**-i / 10) for i in range(-2, 3))),
    "“smooth comb”": normals(*((2 ** (5 - i) / 63, (65 - 96 / 2**i) / 21, 32 / 63 / 2**i) for i in range(6))),
    "two peaks far apart": normals((0.7, 0, 1), (0.3, 30, 2)),
    "exponential and a peak": Mixture([(0.6, stats.expon()), (0.4, stats.norm(5, 0.7))]),
}


def sheather_jones(x):
    """The h that solves their equation, with the constants of R's bw.SJ(method="ste") and no binning."""
    n, squares = len(x), np.subtract.outer(x, x).ravel() ** 2

    def functional(h, order):
        """The estimate of ∫f·f⁽ᵒʳᵈᵉʳ⁾."""
        z2 = np.minimum(squares / h**2, 1000)
        hermite = np.polyval({4: [1, -6, 3], 6: [1, -15, 45, -15]}[order], z2)
        return hermite @ np.exp(-z2 / 2) / (n * (n - 1) * h ** (order + 1) * np.sqrt(2 * np.pi))

    scale = min(x.std(ddof=1), stats.iqr(x) / 1.349)
    ratio = functional(1.24 * scale * n ** (-1 / 7), 4) / -functional(1.23 * scale * n ** (-1 / 9), 6)

    def miss(h):
        return (2 * np.sqrt(np.pi) * n * functional(1.357 * ratio ** (1 / 7) * h ** (5 / 7), 4)) ** -0.2 - h

    high = 1.144 * scale * n**-0.2
    low = high / 10
    while miss(low) * miss(high) > 0:
        low, high = low / 1.2, high * 1.2
    return optimize.brentq(miss, low, high, rtol=1e-4)


def error_ratio(law, sizes=SIZES, repeats=REPEATS):
    """Of the mean integrated squared errors, between the law's 0.5% and 99.5% quantiles."""
    rng = np.random.default_rng(14)
    edges = np.quantile(law.rvs(size=100_000, random_state=rng), np.linspace(0.005, 0.995, 400))
    edges = np.union1d(edges, np.linspace(edges[0], edges[-1], 400))
    at, errors = (edges[1:] + edges[:-1]) / 2, np.zeros(2)
    for n in np.repeat(sizes, repeats):
        x = law.rvs(size=n, random_state=rng)
        rival = stats.gaussian_kde(x, sheather_jones(x) / x.std(ddof=1))
        errors += (np.array([fit_density(x).predict(at), rival(at)]) - law.pdf(at)) ** 2 @ np.diff(edges)
    return errors[0] / errors[1]


def main():
    for title, laws in (("Laws used in the design", DESIGN_LAWS), ("Other laws", OTHER_LAWS)):
        print(f"| {title} | Error, against Sheather–Jones |\n|---|---|")
        ratios = []
        for name, law in laws.items():
            ratios.append(error_ratio(law))
            print(f"| {name} | {ratios[-1]:.2f} |", flush=True)
        print(f"| **Geometric mean; worst** | **{stats.gmean(ratios):.2f}; {max(ratios):.2f}** |\n")


if __name__ == "__main__":
    main()
