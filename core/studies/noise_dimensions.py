"""Useless columns are added to a population: the l2 bound grows like √d, the l1 like √ln d."""

import math
from dataclasses import dataclass

import numpy as np

from marginlab import populations, sliders
from marginlab.document import Document, SampleSpec
from marginlab.extras import error_on
from marginlab.populations.chance import uniforms
from marginlab.solvers import kernels
from marginlab.solvers.arrays import Floats, Progress, subprogress
from marginlab.solvers.bounds import evaluate_all
from marginlab.solvers.bounds.inputs import gather
from marginlab.solvers.bounds.margin import MARGIN_L1, MARGIN_L2
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.fitting import fit
from marginlab.solvers.methods import L1_LOGISTIC, LOGISTIC_REGRESSION
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import Parameter
from marginlab.studies.curves import Curve, Sweep

NOISE_DIMENSIONS = Parameter(
    "noise_dimensions", "Noise dimensions", "Added columns of pure noise", True, integer=True
)
COUNTS = (0, 1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200)
SIZE, FRESH = 1000, 10_000  # with far fewer points both bounds are vacuous throughout
HIGHEST_DEGREE = 3
_PAIRS = (("l2", LOGISTIC_REGRESSION, MARGIN_L2), ("l1", L1_LOGISTIC, MARGIN_L1))


@dataclass(frozen=True, eq=False)
class _Padded:
    """Points with every column within [−1, 1]: first the useful ones, then all of the noise."""

    X: Floats
    y: Floats
    useful: int

    def columns(self, noise: int) -> Floats:
        return np.ascontiguousarray(self.X[:, : self.useful + noise])


def noise_dimensions(document: Document, progress: Progress) -> Sweep:
    """Each bound is taken on the fit that is penalised in its own norm."""
    assert document.provenance is not None
    spec, settings = document.provenance.spec, BoundSettings(document.bounds.delta)
    degree = min(document.model.features, HIGHEST_DEGREE)
    train = _padded(document, spec, degree, SIZE, f"noise dimensions {spec.seed}")
    fresh = _padded(document, spec, degree, FRESH, "truth")
    errors, bounds, statuses = [], [], ["optimal"] * len(COUNTS)
    for side, (norm, method, bound) in enumerate(_PAIRS):
        # Noise correlates with the labels by about √n, so this λ keeps its l1 weights near 0.
        model, solution = Model(method=method.name, strength=math.sqrt(SIZE)), None
        true, values = [], []
        for row, count in enumerate(COUNTS):
            step, steps = side * len(COUNTS) + row, 2 * len(COUNTS)
            stage = subprogress(progress, step / steps, (step + 1) / steps)
            stage(0.0)
            solution = fit(train.columns(count), train.y, model, solution, stage)
            inputs = gather(solution, settings, np.ones((1, train.useful + count)))
            values.append(evaluate_all(inputs, {})[bound.name].value)
            fits = solution.has_fit
            true.append(error_on(fresh.columns(count), fresh.y, solution).value if fits else None)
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


def _padded(document: Document, spec: SampleSpec, degree: int, size: int, purpose: str) -> _Padded:
    points, corners = populations.fresh(spec, size, purpose), sliders.input_corners(document)
    assert corners is not None
    half = np.ptp(corners, axis=0) / 2
    unit = (points.values - corners.mean(axis=0)) / np.where(half > 0, half, 1.0)
    useful = kernels.features(Model(features=degree), unit)
    noise = 2 * uniforms(f"columns {purpose}", size, max(COUNTS)) - 1
    return _Padded(np.hstack([useful, noise]), points.signs, useful.shape[1])
