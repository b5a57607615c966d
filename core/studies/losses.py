"""The losses against y·f with the points on them, and the distribution of the margins."""

from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis
from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.margin import ramp, within
from marginlab.solvers.losses import Hinge, Logistic, Loss, Squared
from marginlab.studies import evenly

SAMPLES, MOST_STEPS = 240, 1000
ZERO_ONE, RAMP = "zero-one", "ramp"  # these and the keys below are stored in scenes
CONVEX: dict[str, Loss] = {"squared": Squared(), "hinge": Hinge(), "logistic": Logistic()}
TITLES = {ZERO_ONE: "0-1", **{key: loss.title for key, loss in CONVEX.items()}, RAMP: "Ramp"}


@dataclass(frozen=True, eq=False)
class LossCurve:
    title: str
    path: Floats
    at_points: Floats
    minimised: bool  # whether it is the method's own loss

    @property
    def mean(self) -> float:
        return float(self.at_points.mean())


@dataclass(frozen=True, eq=False)
class Distribution:
    """In the units of θ, so a dragged line's place can be stored as θ."""

    axis: str
    margins: Floats  # of each point
    shares: Floats  # of the points whose margin is at most that point's
    steps: Floats  # the same as a staircase to draw
    theta: float | None
    text: str


@dataclass(frozen=True, eq=False)
class Losses:
    """Arrays of points are (n,), and paths to draw are (m, 2)."""

    axis: str
    places: Floats  # of each point along the axis
    curves: tuple[LossCurve, ...]
    distribution: Distribution | None  # None for regression, and where w = 0
    level: float = 1.0  # the y·f at which the ramp ends
    norm: float = 1.0  # y·f over this is in the units of θ


def losses(analysis: Analysis) -> Losses:
    solution = analysis.solution
    if not solution.has_fit:
        raise ValueError(solution.message)
    if not solution.method.labelled:
        raise ValueError(messages.NO_LABELS)
    if solution.model.task == "regress":
        residuals = solution.y - solution.values
        axis = (1.1 * np.abs(residuals).max() or 1.0) * np.linspace(-1, 1, SAMPLES + 1)
        own = solution.loss
        curves = tuple(
            LossCurve(
                loss.title,
                np.column_stack([axis, loss(axis, np.zeros(len(axis)))]),
                loss(solution.y, solution.values),
                loss.title == own.title,
            )
            for loss in {Squared.title: Squared(), own.title: own}.values()
        )
        return Losses("y − f", residuals, curves, None)
    places = solution.y * solution.values
    level, spread = analysis.theta_level or 1.0, _distribution(analysis, places)
    norm = solution.norm_w if spread and analysis.document.bounds.norm_bound is None else 1.0
    return Losses("y·f", places, _curves(analysis, places, level), spread, level, norm)


def _curves(analysis: Analysis, places: Floats, level: float) -> tuple[LossCurve, ...]:
    low, high = min(places.min(), -2, -level), max(places.max(), 3, 2 * level)
    whole = np.linspace(low - 0.06 * (high - low), high + 0.06 * (high - low), SAMPLES)
    corners = [0.0, 1e-12, 1.0, level]
    axis = np.unique(np.concatenate([whole, np.linspace(-2, 3, SAMPLES), corners]))
    both = np.concatenate([axis, places])
    heights = {TITLES[ZERO_ONE]: np.where(both > 0, 0.0, 1.0)}
    heights |= {loss.title: loss(np.ones(len(both)), both) for loss in CONVEX.values()}
    heights[TITLES[RAMP]] = ramp(both / level)
    own = analysis.solution.method.loss.title
    return tuple(
        LossCurve(
            title, np.column_stack([axis, each[: len(axis)]]), each[len(axis) :], title == own
        )
        for title, each in heights.items()
    )


def _distribution(analysis: Analysis, places: Floats) -> Distribution | None:
    if not (norm := analysis.solution.norm_w) > 0:
        return None
    normalised = analysis.document.bounds.norm_bound is None
    margins, n = places / norm if normalised else places, len(places)
    ordered, kept = np.sort(margins), evenly(n, MOST_STEPS)
    heights = np.concatenate([[0.0], np.repeat((kept + 1) / n, 2)[:-1]])
    theta, text = analysis.document.bounds.theta or analysis.theta, ""
    if theta is not None:
        count = int(within(margins / theta).sum())
        text = f"{count:,} of {n:,} points have a margin of at most θ = {theta:.3g}."
    return Distribution(
        axis="y·f/‖w‖" if normalised else "y·f",
        margins=margins,
        shares=np.searchsorted(ordered, margins, side="right") / n,
        steps=np.column_stack([np.repeat(ordered[kept], 2), heights]),
        theta=theta,
        text=text,
    )
