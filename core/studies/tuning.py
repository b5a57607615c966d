"""Errors and bounds on a grid of one or two sliders' positions, and the best cell of it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from marginlab import guarantee, populations, sliders
from marginlab.analysis import assess, fitted, scored
from marginlab.document import Document
from marginlab.evaluation import error_title
from marginlab.extras import error_on
from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats, Indices, Progress, subprogress, unwatched
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.fit import METHODS, parameters_of
from marginlab.solvers.kernels import DEGREE, FEATURES
from marginlab.solvers.model import Model, Task
from marginlab.solvers.multiclass import Fitted
from marginlab.solvers.parameters import CONSTRAINT, PARAMETRISATIONS, REG_C, Parameter, Positions
from marginlab.studies import stages
from marginlab.studies.cross_validation import USUAL_FOLDS, CrossValidation, Folds
from marginlab.witnessing import witnessed

CV, BALANCED = "cv", "balanced"
ERRORS = {
    "train": "Training",
    CV: "Cross-validated",
    BALANCED: "Balanced cross-validated",
    "test": "Test",
    "true": "True",
}
DETAILS = {"coarse": 23, "fine": 56, "full": math.inf}  # the most positions along a slider
NO_FOLD_FITS = "No setting has a fit in every fold. Add points, or let the margin be soft."
FRESH = 10_000  # points for a true error
_ROUGHER_WHEN_LARGER = REG_C, CONSTRAINT, DEGREE, FEATURES
_TIED = 1e-9  # as a share of the least value

Cell = tuple[int, ...]  # a position along each parameter
Table = tuple[list[str], list[list[float | str | None]]]


@dataclass(frozen=True)
class Plan:
    """What to work out, and where."""

    over: tuple[Parameter, ...]  # one or two
    measures: tuple[str, ...] = (CV,)  # keys of ERRORS, and ids of bounds; the first is minimised
    folds: Folds = USUAL_FOLDS
    detail: str = "full"


@dataclass(frozen=True, eq=False)
class Grid:
    """Each array has an axis for each parameter."""

    plan: Plan
    task: Task
    positions: tuple[Positions, ...]  # rising
    values: Mapping[str, Floats]  # by measure; NaN where there is none, or none yet
    statuses: np.ndarray  # of the fits to all the points; "" where none was needed
    guarantees: np.ndarray  # whether adopting the cell would leave the bounds guarantees
    done: np.ndarray

    @property
    def heights(self) -> Floats:
        """The measure that is minimised."""
        return self.values[self.plan.measures[0]]

    @property
    def best(self) -> Cell | None:
        """Of the cells that tie for the least, the smoothest fit: a small C, a wide σ."""
        if not len(tied := self._tied):
            return None
        shares = tied / np.maximum(np.array(self.heights.shape) - 1, 1)
        roughness = shares @ [1 if each in _ROUGHER_WHEN_LARGER else -1 for each in self.plan.over]
        return tuple(tied[roughness.argmin()].tolist())

    @property
    def _tied(self) -> Indices:
        """The cells with the least value, one a row."""
        least = np.nanmin(self.heights, initial=np.inf)
        return np.argwhere(self.heights <= least * (1 + _TIED))

    def setting(self, cell: Cell) -> dict[Parameter, float]:
        stops = zip(self.plan.over, self.positions, cell, strict=True)
        return {parameter: positions[place] for parameter, positions, place in stops}

    def at_an_end(self) -> list[Parameter]:
        """Those whose best values are all at one end of the slider, with more beyond it."""
        return [
            parameter
            for parameter, stops, places in zip(
                self.plan.over, self.positions, self._tied.T, strict=True
            )
            if (places == len(stops) - 1).all()
            or (not places.any() and stops[0] > 0 and parameter not in (DEGREE, FEATURES))
        ]

    def table(self) -> Table:
        """A header and one row for each cell that is done, with None where there is no value."""
        header = [option_name(each) for each in self.plan.over]
        header += [key_of(measure, self.task) for measure in self.values]
        has_bounds, rows = any(measure in BOUNDS for measure in self.values), []
        for cell in map(tuple, np.argwhere(self.done).tolist()):
            numbers = (float(each[cell]) for each in self.values.values())
            row: list[float | str | None] = [*self.setting(cell).values()]
            row += [None if math.isnan(each) else each for each in numbers]
            standing = "guarantee" if self.guarantees[cell] else "illustrative"
            rows.append(row + [self.statuses[cell], standing] * has_bounds)
        return header + ["status", "standing"] * has_bounds, rows


def option_name(parameter: Parameter) -> str:
    return parameter.option.removeprefix("--")


def key_of(measure: str, task: Task) -> str:
    """Its name in a file."""
    return f"{measure}_{'mse' if task == 'regress' else 'error'}" if measure in ERRORS else measure


def title_of(measure: str, model: Model) -> str:
    return BOUNDS[measure].full_title if measure in BOUNDS else error_title(ERRORS[measure], model)


def tunable(document: Document) -> tuple[Parameter, ...]:
    """The model's parameters, with each way of writing its strength."""
    model = document.model
    others = (each for each in parameters_of(model) if each.name not in PARAMETRISATIONS)
    return (*METHODS[model.method].parametrisations, *others)


def named(document: Document, names: Sequence[str]) -> tuple[Parameter, ...]:
    """The one or two parameters that a user has asked for, as options or as keywords."""
    choices = {option_name(each): each for each in tunable(document)}
    keys = [name.strip().removeprefix("--").replace("_", "-") for name in names]
    if unknown := [key for key in keys if key not in choices]:
        advice = " σ belongs to the rbf and laplacian kernels." * (unknown[0] == "sigma")
        listed = ", ".join(choices)
        raise ValueError(f"This model has no {unknown[0]!r} to vary. Choose from {listed}.{advice}")
    if not 1 <= len(keys) <= 2:
        raise ValueError(f"Vary one parameter or two, not {len(keys)}.")
    over = tuple(choices[key] for key in keys)
    if len(over) == 2 and are_one(*over):
        raise ValueError(f"{keys[0]} and {keys[1]} set the same thing. Vary two different ones.")
    return over


def are_one(first: Parameter, second: Parameter) -> bool:
    return first == second or {first.name, second.name} <= set(PARAMETRISATIONS)


def positions(document: Document, parameter: Parameter, detail: str) -> Positions:
    """Every position of the slider, or every second, fourth or fifth, which are round too.

    Both ends are always among them.
    """
    stops = sliders.positions(parameter, document)
    zero, rest = stops[: stops.count(0)], stops[stops.count(0) :]
    thinned = (rest[::stride] for stride in (1, 2, 4, 5, 10))
    chosen = next((each for each in thinned if len(each) <= DETAILS[detail]), rest)
    return zero + chosen + rest[-1:] * (chosen[-1:] != rest[-1:])


def adopt(document: Document, setting: Mapping[Parameter, float]) -> Document:
    """The document at one cell, with the choice on record for the guarantee."""
    after = document
    for parameter, value in setting.items():
        after = sliders.with_value(parameter, after, value)
    return guarantee.track(document, after)


def search(
    document: Document,
    plan: Plan,
    begun: Grid | None = None,
    progress: Progress = unwatched,
    so_far: Callable[[Grid], None] = lambda grid: None,
) -> Grid:
    """Fills the grid, or one that is `begun`, a line at a time, and tells `so_far` of each."""
    if not len(document.points):
        raise ValueError(messages.NO_POINTS)
    document = sliders.with_sigma(document)
    grid, validation = begun or _blank(document, plan), CrossValidation(plan.folds)
    so_far(grid)
    needs_folds = bool({CV, BALANCED} & set(plan.measures))
    needs_whole = bool(set(plan.measures) - {CV, BALANCED})
    split = 0.0 if not needs_folds else 0.6 if needs_whole else 1.0
    lines, start = list(_lines(grid)), None
    for line, stage in zip(lines, stages(progress, len(lines)), strict=True):
        if grid.done[line[0]]:
            continue
        documents = {cell: adopt(document, grid.setting(cell)) for cell in line}
        if needs_folds:
            models = [each.model for each in documents.values()]
            found = validation.along(document, models, subprogress(stage, 0, split))
            for cell, outcomes in zip(line, found, strict=True):
                if outcomes:
                    balanced = outcomes.balanced_error if BALANCED in plan.measures else None
                    _record(grid, cell, {CV: outcomes.error, BALANCED: balanced})
        if needs_whole:
            start = _fit_all_points(grid, documents, start, subprogress(stage, split, 1))
        grid.done[tuple(np.transpose(line))] = True
        so_far(grid)
    return grid


def _blank(document: Document, plan: Plan) -> Grid:
    stops = tuple(positions(document, each, plan.detail) for each in plan.over)
    shape = tuple(map(len, stops))
    values = {measure: np.full(shape, np.nan) for measure in plan.measures}
    statuses, nowhere = np.full(shape, "", dtype=object), np.zeros(shape, dtype=bool)
    return Grid(plan, document.model.task, stops, values, statuses, nowhere, nowhere.copy())


def _lines(grid: Grid) -> Iterator[Sequence[Cell]]:
    """From smooth to rough, so that each fit starts from a smoother one.

    A line runs along the strength, where the kernel's values stay the same.
    """
    over = grid.plan.over
    orders = [
        range(len(stops))[:: 1 if parameter in _ROUGHER_WHEN_LARGER else -1]
        for parameter, stops in zip(over, grid.positions, strict=True)
    ]
    if len(over) == 1:
        yield from ([(place,)] for place in orders[0])
    elif over[1].name in PARAMETRISATIONS:
        yield from ([(first, second) for second in orders[1]] for first in orders[0])
    else:
        yield from ([(first, second) for first in orders[0]] for second in orders[1])


def _fit_all_points(
    grid: Grid, documents: Mapping[Cell, Document], start: Fitted | None, progress: Progress
) -> Fitted | None:
    """Records all but the cross-validation of a line. Gives its first fit, for the next line."""
    fit, first, measures = start, None, set(grid.plan.measures)
    origin = next(iter(documents.values())).provenance
    fresh = (
        populations.fresh(origin.spec, FRESH, "truth") if origin and "true" in measures else None
    )
    for (cell, at), stage in zip(documents.items(), stages(progress, len(documents)), strict=True):
        fit = fitted(at, at.model, fit, subprogress(stage, 0, 0.5))
        first, rest = first or fit, subprogress(stage, 0.5, 0.5)
        grid.statuses[cell] = fit.status
        if measures & set(BOUNDS):
            analysis = assess(at, fit, rest)
            analysis = witnessed(analysis, rest) if WITNESS.name in measures else analysis
            _record(grid, cell, {name: bound.value for name, bound in analysis.bounds.items()})
            grid.guarantees[cell] = analysis.guarantee_status.of(grid.plan.measures[0]).guarantee
            scores = analysis.scores
        else:
            scores = scored(fit, at.test, rest)
        _record(grid, cell, {"train": scores.train, "test": scores.test})
        if fresh and fit.has_fit:
            _record(grid, cell, {"true": error_on(*fresh.problem(grid.task), fit, rest).value})
    return first


def _record(grid: Grid, cell: Cell, found: Mapping[str, float | None]) -> None:
    for measure, value in found.items():
        if measure in grid.values and value is not None and math.isfinite(value):
            grid.values[measure][cell] = value


def without_the_tuned(document: Document, over: Sequence[Parameter]) -> Document:
    """With the varied parameters all at 1: a grid does not depend on them."""
    for parameter in over:
        document = sliders.with_value(parameter, document, 1)
    return replace(document, pinned=None)
