"""A feature map φ into three dimensions, where a plane can do what no line does."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.evaluation import values_at
from marginlab.picture import Paths
from marginlab.solvers import messages, monomials
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.fit import fit
from marginlab.solvers.kernels import Series
from marginlab.solvers.model import Model
from marginlab.solvers.solution import Solution
from marginlab.studies.contours import level_lines

FIT = "fit"  # the third feature is f itself
FLOOR = -1.0  # of the cube
_WIRES, _STEPS, _CELLS = 11, 36, 90  # across the sheet, along each wire, and to trace the cut


@dataclass(frozen=True)
class FeatureMap:
    title: str
    phi: Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]  # of x₁ and x₂
    kernel: Callable[[Floats, Floats], float]  # ⟨φ(x), φ(z)⟩, without φ
    axes: tuple[str, str, str]
    formula: str  # LaTeX, as is the next
    kernel_formula: str

    def __call__(self, X: Floats) -> Floats:
        return np.column_stack(self.phi(X[:, 0], X[:, 1]))


MAPS = {
    "radius": FeatureMap(
        "x₁² + x₂²",
        lambda u, v: (u, v, u**2 + v**2),
        lambda x, z: float(x @ z + (x @ x) * (z @ z)),
        ("x₁", "x₂", "x₁² + x₂²"),
        r"(x_1,\ x_2,\ x_1^2 + x_2^2)",
        r"x \cdot z + \|x\|^2 \|z\|^2",
    ),
    "product": FeatureMap(
        "x₁x₂",
        lambda u, v: (u, v, u * v),
        lambda x, z: float(x @ z + np.prod(x * z)),
        ("x₁", "x₂", "x₁x₂"),
        r"(x_1,\ x_2,\ x_1 x_2)",
        r"x \cdot z + x_1 z_1 x_2 z_2",
    ),
    "quadratic": FeatureMap(
        "x₁², x₂², √2·x₁x₂",
        lambda u, v: (u**2, v**2, math.sqrt(2) * u * v),
        lambda x, z: float((x @ z) ** 2),
        ("x₁²", "x₂²", "√2·x₁x₂"),
        r"(x_1^2,\ x_2^2,\ \sqrt{2} x_1 x_2)",
        r"(x \cdot z)^2",
    ),
}


@dataclass(frozen=True, eq=False)
class Lifted:
    """Places before and after φ, each scaled into the cube [−1, 1]³. NaN parts two lines."""

    flat: Floats  # (m, 3), on the floor
    raised: Floats

    def at(self, height: float) -> Floats:
        return self.flat + height * (self.raised - self.flat)


@dataclass(frozen=True, eq=False)
class Lift:
    document: Document
    feature: str
    points: Lifted
    sheet: Lifted  # the wires of the plane of inputs
    cut: Lifted  # where the separating plane meets the sheet
    boundary: Paths  # the same in the units of the points
    plane: Floats | None  # (4,): it is where plane·(p, 1) = 0 in the cube
    errors: int  # points on the plane's wrong side


@dataclass(frozen=True, eq=False)
class Pair:
    """Two ways to one number. A kernel with infinitely many features has only the second."""

    features: Floats | None  # φ(x) and φ(z), (2, d)
    kernel: float

    @property
    def inner_product(self) -> float | None:
        return None if self.features is None else float(self.features[0] @ self.features[1])


def lift(analysis: Analysis, feature: str, progress: Progress = unwatched) -> Lift:
    """`feature` is a key of MAPS, or FIT."""
    solution = analysis.solution
    X, y = solution.X, solution.y
    if solution.model.task != "classify":
        raise ValueError("A lift separates two classes. Switch to Classify.")
    if not solution.method.labelled:
        raise ValueError(messages.NO_LABELS)
    if not len(y) or (feature == FIT and not solution.has_fit):
        raise ValueError(solution.message)
    if not np.abs(X).max() < 1e50:
        raise ValueError(messages.OVERFLOW)

    def phi(Z: Floats) -> Floats:
        return np.column_stack([Z, values_at(solution, Z)]) if feature == FIT else MAPS[feature](Z)

    middle = (X.min(axis=0) + X.max(axis=0)) / 2
    half = 1.05 * float(np.hypot(*(X - middle).T).max()) or 1.0
    wires = middle + half * _disc()
    sheet = np.vstack([phi(wires.reshape(-1, 2)), phi(X)])
    low, high = sheet.min(axis=0), sheet.max(axis=0)
    low[2], high[2] = min(low[2], 0), max(high[2], 0)
    centre, scale = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0)

    def lifted(*lines: Floats) -> Lifted:
        Z = np.vstack([np.empty((0, 2)), *lines])
        flat = np.column_stack([(Z - middle) / half, np.full(len(Z), FLOOR)])
        breaks = np.cumsum([len(each) for each in lines[:-1]], dtype=np.intp)
        both = flat, (phi(Z) - centre) / scale
        return Lifted(*(np.insert(each, breaks, np.nan, axis=0) for each in both))

    points = lifted(X)
    level = np.array([0, 0, 1, centre[2] / scale[2]])  # f = 0
    plane = level if feature == FIT else _widest(points.raised, y, progress)
    boundary: Paths = ()
    errors = 0
    if plane is not None:
        xs, ys = middle[:, None] + 1.5 * half * np.linspace(-1, 1, _CELLS)
        grid = (phi(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)) - centre) / scale
        boundary = level_lines(xs, ys, (grid @ plane[:3] + plane[3]).reshape(_CELLS, -1), [0.0])
        errors = int(np.count_nonzero(y * (points.raised @ plane[:3] + plane[3]) <= 0))
    cut = lifted(*boundary)
    off_sheet = np.hypot(*cut.flat[:, :2].T) > 1
    cut.flat[off_sheet] = cut.raised[off_sheet] = np.nan
    return Lift(analysis.document, feature, points, lifted(*wires), cut, boundary, plane, errors)


def pair(solution: Solution, feature: str, first: int, second: int) -> Pair:
    """⟨φ(x), φ(z)⟩ and k(x, z) for two of the points. With FIT, they are the scene's kernel's."""
    both = solution.X[[first, second]]
    if feature != FIT:
        return Pair(MAPS[feature](both), MAPS[feature].kernel(*both))
    space, features = solution.space, None
    if isinstance(kernel := space.kernel, Series):
        weights = kernel.weights(2)
        every = monomials.evaluate(space.inputs(both), kernel.degree) * np.sqrt(weights)
        features = every[:, weights > 0]
    return Pair(features, float(space.gram(both)[0, 1]))


def _disc() -> Floats:
    """Wires (k, m, 2) over the unit disc: chords in both directions, and its rim in two halves."""
    across, along = np.linspace(-1, 1, _WIRES + 2)[1:-1, None], np.linspace(-1, 1, _STEPS)
    chords = np.stack([across + 0 * along, np.sqrt(1 - across**2) * along], axis=-1)
    rim = np.column_stack([np.cos(np.pi / 2 * along), np.sin(np.pi / 2 * along)])
    return np.concatenate([chords, chords[..., ::-1], [rim, -rim]])


def _widest(places: Floats, y: Floats, progress: Progress) -> Floats | None:
    """The hard-margin plane, or a soft-margin one where no plane separates."""
    for model in (Model(method="hard-svm"), Model(strength=0.01)):
        found = fit(places, y, model, None, progress)
        if found.w is not None and np.abs(found.w).max() > 1e-6:
            return np.append(found.w, found.b)
    return None
