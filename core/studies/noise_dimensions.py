"""Useless columns are added to a population: the l2 bound grows like √d, the l1 like √ln d."""

import math

import numpy as np

from marginlab import populations, sliders
from marginlab.document import Document, SampleSpec
from marginlab.extras import error_on
from marginlab.populations.streams import uniforms
from marginlab.solvers.arrays import Floats, Progress
from marginlab.solvers.bounds import evaluate_all
from marginlab.solvers.bounds.inputs import gather
from marginlab.solvers.bounds.margin import MARGIN_L1, MARGIN_L2
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.fit import fit
from marginlab.solvers.kernels import FEATURES, Linear
from marginlab.solvers.logistic import L1_LOGISTIC, LOGISTIC_REGRESSION
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import Parameter
from marginlab.studies import stages
from marginlab.studies.curves import Curve, Sweep

NOISE_DIMENSIONS = Parameter(
    "noise_dimensions",
    "Noise dimensions",
    "Added columns of pure noise",
    allows_zero=True,
    integer=True,
)
COUNTS = (0, 1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200)
SIZE, FRESH = 1000, 10_000  # with far fewer points both bounds are vacuous throughout
HIGHEST_DEGREE = 3
_PAIRS = (("l2", LOGISTIC_REGRESSION, MARGIN_L2), ("l1", L1_LOGISTIC, MARGIN_L1))


def noise_dimensions(document: Document, progress: Progress) -> Sweep:
    """Each bound is taken on the fit that is penalised in its own norm."""
    assert document.provenance is not None
    spec, settings = document.provenance.spec, BoundSettings(document.bounds.delta)
    X, y = _noisy(document, spec, SIZE, f"noise dimensions {spec.seed}")
    fresh_X, fresh_y = _noisy(document, spec, FRESH, "truth")
    errors, bounds, statuses = [], [], ["optimal"] * len(COUNTS)
    for (norm, method, bound), half in zip(_PAIRS, stages(progress, 2), strict=True):
        # Noise correlates with the labels by about √n, so this λ keeps its l1 weights near 0.
        model, solution = Model(method=method.name, strength=math.sqrt(SIZE)), None
        true, values = [], []
        for row, stage in enumerate(stages(half, len(COUNTS))):
            d = X.shape[1] - max(COUNTS) + COUNTS[row]
            solution = fit(X[:, :d].copy(), y, model, solution, stage)
            inputs = gather(solution, settings, np.ones((1, d)))
            values.append(evaluate_all(inputs, {})[bound.name].value)
            fits = solution.has_fit
            true.append(error_on(fresh_X[:, :d], fresh_y, solution).value if fits else None)
            if solution.status != "optimal":
                statuses[row] = solution.status
        errors.append(Curve.of(f"true_error_{norm}", f"True error, {norm} fit", true))
        bounds.append(Curve.of(bound.name, f"Margin bound, {norm}", values))
    return Sweep(
        parameter=NOISE_DIMENSIONS,
        values=np.array(COUNTS, dtype=np.float64),
        errors=tuple(errors),
        bounds=tuple(bounds),
        statuses=tuple(statuses),
        guarantees=(False,) * len(COUNTS),
        line=1.0,
        weights=(),
        current=None,
        note=f"Linear logistic fits to {SIZE:,} fresh points at λ = √n, one penalised in each "
        "norm. Each added column is uniform noise, as wide as the population's box.",
    )


def _noisy(document: Document, spec: SampleSpec, n: int, purpose: str) -> tuple[Floats, Floats]:
    """X and y, with every column in [−1, 1]: first the useful ones, then all of the noise."""
    points, corners = populations.fresh(spec, n, purpose), sliders.input_corners(document)
    assert corners is not None
    half = np.ptp(corners, axis=0) / 2
    unit = (points.values - corners.mean(axis=0)) / np.where(half > 0, half, 1.0)
    useful = Linear(min(document.model.value(FEATURES), HIGHEST_DEGREE)).phi(unit)
    noise = 2 * uniforms(f"columns {purpose}", n, max(COUNTS)) - 1
    return np.hstack([useful, noise]), points.signs
