"""What the window asks of its worker for each frame: an analysis and its pictures, together."""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginlab.analysis import Analysis, Scores, analyse
from marginlab.document import Document
from marginlab.picture import Lattice, Paths, Picture, curve, picture_of, slice_of, surface
from marginlab.regions import MOST_CLASSES, LogOdds, regions
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.functions import Function
from marginlab.solvers.losses import Logistic
from marginlab.solvers.multiclass import SOFTMAX, Fitted, Multiclass, Part
from marginlab.solvers.solution import Solution

PROBABILITY_LEVELS = {chance: math.log(chance / (1 - chance)) for chance in (0.1, 0.25, 0.75, 0.9)}


@dataclass(frozen=True)
class PictureRequest:
    """Where to look, and which of the optional lines to trace."""

    lattice: Lattice
    theta: bool = False
    radius: bool = False
    focus: tuple[int, ...] = ()  # as in a Layout


@dataclass(frozen=True, eq=False)
class Frame:
    """One fit with its pictures. It carries its own points, so they always belong together."""

    analysis: Analysis
    picture: Picture | None = None  # None without a fit; the regions of three or more classes
    pinned: Picture | None = None
    radius: Paths = ()  # where √k(x, x) = R
    graph: Paths = ()  # with the label plotted upwards: f, or the mean label where f gives chances
    part: Part | None = None  # of three or more classes: the function in focus
    focused: "Frame | None" = None  # that function, as if it were a fit to two classes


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
    if isinstance(analysis.fit, Multiclass):
        return _several(analysis, analysis.fit, request)
    solution, lattice, document = analysis.solution, request.lattice, analysis.document
    levels = _levels(solution)
    if request.theta and (level := analysis.theta_level):
        levels += [-level, level]
    return Frame(
        analysis,
        picture_of(solution.function, document, lattice, levels) if solution.function else None,
        _whole(analysis.pinned_fit, document, lattice),
        _radius(analysis, lattice) if request.radius else (),
        _graph(analysis, lattice),
    )


def _several(analysis: Analysis, fit: Multiclass, request: PictureRequest) -> Frame:
    document, lattice = analysis.document, request.lattice
    pictures = (_whole(each, document, lattice) for each in (fit, analysis.pinned_fit))
    whole, part = Frame(analysis, next(pictures), next(pictures)), part_in(fit, request.focus)
    if part is None or not part.solution.has_fit:
        return replace(whole, part=part)
    own = as_two_classes(analysis, fit, part)
    solution, function = own.solution, own.solution.function
    assert function is not None
    if isinstance(function, LogOdds):  # sliced one by one, its functions keep their short cuts
        through = slice_of(document, lattice).through
        shown = LogOdds(through(function.own), [through(each) for each in function.others])
        picture = surface(shown, lattice, _levels(solution))
    else:
        picture = picture_of(function, document, lattice, _levels(solution))
    return replace(whole, part=part, focused=Frame(own, picture))


def part_in(fit: Multiclass, focus: tuple[int, ...]) -> Part | None:
    """The function for this pair of classes, or for this one class, if the fit has one."""
    return next((part for part in fit.parts if focus_on(part) == focus), None)


def focus_on(part: Part) -> tuple[int, ...]:
    return (part.positive,) if part.negative is None else (part.positive, part.negative)


def as_two_classes(analysis: Analysis, fit: Multiclass, part: Part) -> Analysis:
    """A part and its own points. Under softmax f = 0 means nothing, so it takes the log-odds."""
    solution, document = part.solution, analysis.document
    if fit.strategy == SOFTMAX and solution.function:
        others = [f for each in fit.parts if each is not part and (f := each.solution.function)]
        odds = LogOdds(solution.function, others)
        solution = replace(solution, function=odds, values=odds.decision(fit.X), w=None)
    errors = int(solution.errs(solution.y, solution.values).sum())
    own = replace(document, points=document.points.only(part.rows))
    return replace(analysis, document=own, fit=solution, scores=Scores(errors), pinned_fit=None)


def _whole(fit: Fitted | None, document: Document, lattice: Lattice) -> Picture | None:
    """The boundary, the curve or the regions."""
    if not isinstance(fit, Multiclass):
        return picture_of(fit.function, document, lattice) if fit and fit.function else None
    if not fit.has_fit or len(document.points.classes) > MOST_CLASSES:
        return None
    through = slice_of(document, lattice).through
    functions = [through(f) for part in fit.parts if (f := part.solution.function)]
    return regions(functions, fit.winners, lattice)


def _levels(solution: Solution) -> list[float]:
    return [0.0, *(PROBABILITY_LEVELS.values() if gives_chances(solution) else (-1.0, 1.0))]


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
