"""Ready-made studies of the design of experiments."""

from practilab.core.base.text import Text, _
from practilab.core.framework.state import Study

_COEFFICIENTS = ("beta_1", "beta_12", "beta_11")

STUDIES: dict[str, tuple[Text, Study]] = {
    "coefficient-scatter": (
        _("Scatter of the coefficients"),
        Study(
            {},
            "replicates",
            _COEFFICIENTS,
            1,
            10,
            points=5,
            log_x=True,
            log_y=True,
            repeats=1000,
            theory=tuple(f"{name}_variance" for name in _COEFFICIENTS),
            variance=True,
        ),
    ),
    "adequacy-by-noise": (
        _("Adequacy against the noise"),
        Study(
            {}, "noise", ("adequate",), 0.02, 3, log_x=True, compare="object", options=("bowl", "waves"), repeats=400
        ),
    ),
    "error-by-step": (
        _("Error against the step Δu"),
        Study(
            {"object": "waves", "noise": 0.2},
            "step_1",
            ("range_error",),
            0.2,
            4,
            points=10,
            log_x=True,
            log_y=True,
            also=("step_2",),
            repeats=400,
        ),
    ),
    "plans": (
        _("Plans compared"),
        Study(
            # Each composite plan has 13 runs. With fewer at its centre, the rotatable one knows too little there.
            {"object": "peak", "step_1": 1, "step_2": 1, "centre_runs": 5},
            "noise",
            ("model_error",),
            0.01,
            1,
            points=6,
            log_x=True,
            log_y=True,
            compare="plan",
            options=("orthogonal", "rotatable", "face", "factorial"),
            repeats=300,
        ),
    ),
}
