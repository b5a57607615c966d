"""What the window asks of its worker for each frame: an analysis and its pictures, together."""

import math
from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis, analyse
from marginlab.document import Document
from marginlab.picture import Lattice, Paths, Picture, curve, picture_of, slice_of, surface
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.functions import Function
from marginlab.solvers.losses import Logistic
from marginlab.solvers.solution import Solution

PROBABILITY_LEVELS = {chance: math.log(chance / (1 - chance)) for chance in (0.1, 0.25, 0.75, 0.9)}


@dataclass(frozen=True)
class PictureRequest:
    """Where to look, and which of the optional lines to trace."""

    lattice: Lattice
    theta: bool = False
    radius: bool = False


@dataclass(frozen=True, eq=False)
class Frame:
    """One fit with its pictures. It carries its own points, so they always belong together."""

    analysis: Analysis
    picture: Picture | None = None  # None without a fit
    pinned: Picture | None = None
    radius: Paths = ()  # where √k(x, x) = R
    graph: Paths = ()  # with the label plotted upwards: f, or the mean label where f gives chances


def frame(
    document: Document,
    request: PictureRequest,
    start: Frame | None = None,
    progress: Progress = unwatched,
) -> Frame:
    """Fits the document, warm from `start`, and traces the pictures."""
    if start is not None and start.analysis.document == document:
        return draw(start.analysis, request)
    return draw(analyse(document, start.analysis if start else None, progress), request)


def draw(analysis: Analysis, request: PictureRequest) -> Frame:
    solution, pinned, lattice = analysis.solution, analysis.pinned, request.lattice
    document = analysis.document
    levels = [0.0, *(PROBABILITY_LEVELS.values() if gives_chances(solution) else (-1.0, 1.0))]
    if request.theta and (level := analysis.theta_level):
        levels += [-level, level]
    return Frame(
        analysis,
        picture_of(solution.function, document, lattice, levels) if solution.function else None,
        picture_of(pinned.function, document, lattice) if pinned and pinned.function else None,
        _radius(analysis, lattice) if request.radius else (),
        _graph(analysis, lattice),
    )


def gives_chances(solution: Solution) -> bool:
    """Whether f is the log-odds of the class +1."""
    return solution.method.loss is Logistic


def _graph(analysis: Analysis, lattice: Lattice) -> Paths:
    document, solution = analysis.document, analysis.solution
    is_wanted = document.model.task == "classify" and document.points.roles.up is None
    if not is_wanted or solution.function is None:
        return ()
    f = slice_of(document, lattice).through(solution.function)
    return curve(_MeanLabel(f) if gives_chances(solution) else f, lattice).curve


@dataclass(frozen=True)
class _MeanLabel:
    """2p − 1 = tanh(f/2), where p = 1/(1 + e⁻ᶠ) is the chance of +1."""

    f: Function

    def decision(self, Z: Floats) -> Floats:
        return np.tanh(self.f.decision(Z) / 2)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return np.tanh(self.f.grid(xs, ys) / 2)


def _radius(analysis: Analysis, lattice: Lattice) -> Paths:
    document = analysis.document
    if not analysis.radius or analysis.solution.space.kernel.local:
        return ()
    if document.points.roles.is_slice(document.model.task):
        return ()
    coarse = Lattice(lattice.box, lattice.width, lattice.height, step=3 * lattice.step)
    return surface(_Reach(analysis.solution, analysis.radius), coarse, [1.0]).contours.get(1.0, ())


@dataclass(frozen=True)
class _Reach:
    """The distance from the origin of feature space, in units of R."""

    solution: Solution
    radius: float

    def decision(self, Z: Floats) -> Floats:
        inputs = Z[:, : self.solution.X.shape[1]]
        return np.sqrt(self.solution.space.diagonal(inputs)) / self.radius

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return np.array([self.decision(np.column_stack([xs, np.full_like(xs, y)])) for y in ys])
