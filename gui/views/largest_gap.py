"""The largest gap between true and sample loss, how one point moves it, and McDiarmid's tail."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from marginlab import populations
from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.figure.marks import Areas, Figure, Lines, Mark, Rule, Scale, Segments, Stroke
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay, Tile
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import span
from marginlab.gui.views.demonstration import NO_AXIS
from marginlab.gui.views.proof import ClassView, OptionSlider, Shown, Trials, line_across
from marginlab.gui.views.statistics import beside, bin_edges, histogram
from marginlab.gui.widgets.basic import Part
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.bound import deviation
from marginlab.studies.proofs.largest_gap import (
    FLIPS,
    LargestGap,
    Resampled,
    changed_points,
    largest_gap,
    mcdiarmid,
)
from marginlab.studies.proofs.pool import MOST_POINTS, POOL, TRIALS
from marginlab.wording import counted
from marginlab.worker import Job

_SIZES = (5, 10, 20, 30, 50, 100, 200, 300, 500, MOST_POINTS)
_RESAMPLING = ("tail", "complexity", "bound")
_OF_MEMBERS = ("curves", "gaps")
_PEAK = 0.5  # of the histogram, which is not on the scale of the tails
_GAP = r"L(\hat{w}) - \hat{L}(\hat{w}) \le G = \sup_w \, (L(w) - \hat{L}(w))"
_R_HAT = r"\hat{R} = E_s \; \sup_g \; |\frac{2}{n} \sum s_i g(z_i)|"
_RAD = r"\mathrm{Rad} = E_s \; \sup_g \; \frac{1}{n} \sum s_i g(z_i)"
_DEV = r"\sqrt{\ln (2 / \delta) / 2 n}"


class LargestGapView(ClassView[LargestGap]):
    kind, title = "largest-gap", "The Largest Gap"
    help = "Why a bound holds: the largest gap between true and sample loss hardly ever strays"
    choices: ClassVar = {
        "curves": "True and sample loss",
        "gaps": "Their gap, close up",
        "corridor": "One point moves it little",
        "tail": "McDiarmid's tail",
        "complexity": "The complexity's tail",
        "bound": "The bound holds",
    }

    def make_readings(self) -> Sequence[Part]:
        self._before = self._latest = Dataset()
        self.size_slider = OptionSlider("Sample size", "The number of points in each fresh sample")
        self.size_slider.slider.moved_to.connect(lambda n: self.put(n=int(n)))
        return (self.size_slider,)

    @property
    def sample_size(self) -> int:
        """Of the fresh samples."""
        return min(max(int(self.option("n", len(self.store.document.points))), 1), MOST_POINTS)

    def trials(self) -> Trials | None:
        if self.chart not in _RESAMPLING:
            return None
        fresh = self.result and self.result.resampled
        most = len(fresh.gaps if self.chart == "tail" else fresh.rad) if fresh else 0
        return Trials("samples", most or TRIALS, TRIALS)

    def show_controls(self) -> None:
        super().show_controls()
        own = min(max(len(self.store.document.points), 1), MOST_POINTS)
        self.size_slider.show_value(f"{self.n} points", self.sample_size, sorted({*_SIZES, own}))
        self.size_slider.setVisible(self.chart in _RESAMPLING and not self.failure)

    def job(self, frame: Frame, state: ViewState) -> Job:
        document, chart = frame.analysis.document, self.chart
        points, origin = document.points, document.provenance
        drawn = populations.sample(origin.spec) if origin else points
        # The corridor stays where it is for as long as it is the same point that moves.
        earlier = (e for e in (self._before, self._latest, drawn) if len(e) == len(points))
        self._before = next((e for e in earlier if len(changed_points(e, points)) <= 1), points)
        self._latest = points
        wanted = self.sample_size * (chart in _RESAMPLING), chart in ("complexity", "bound")
        return Job(largest_gap, (frame.analysis, self.class_name, self._before, *wanted))

    def formula_lines(self) -> Sequence[str]:
        if self.chart in ("tail", "complexity") and not self.option("mcdiarmid", True):
            return (_GAP if self.chart == "tail" else _R_HAT if self.absolute else _RAD,)
        if self.chart == "complexity" and self.absolute:
            return _R_HAT, rf"E \hat{{R}} \le \hat{{R}} + 2 M {_DEV}"
        if self.chart == "complexity":
            return _RAD, rf"E \, \mathrm{{Rad}} \le \mathrm{{Rad}} + M {_DEV}"
        complexity = r"\hat{R}" if self.absolute else r"2 \, \mathrm{Rad}"
        return {
            "curves": (_GAP,),
            "gaps": (_GAP,),
            "corridor": (r"|G(\ldots, z_i, \ldots) - G(\ldots, z'_i, \ldots)| \le M / n",),
            "tail": (r"P(G \ge E \, G + \varepsilon) \le \exp ({-2} n \varepsilon^2 / M^2)",),
            "bound": (rf"G \le {complexity} + 3 M {_DEV}",),
        }[self.chart]

    def show_result(self, context: Context, found: LargestGap) -> Shown | None:
        if self.chart in _OF_MEMBERS:
            return _curves(found, context.theme, close_up=self.chart == "gaps")
        if self.chart == "corridor":
            return self._corridor(context, found)
        fresh = found.resampled
        if fresh is None or not (self.chart == "tail" or len(fresh.rad)):
            return None
        return (self._holds if self.chart == "bound" else self._tail)(context, found, fresh)

    def overlay(self, context: Context, found: LargestGap | None) -> Overlay | None:
        if found is None or self.chart in ("complexity", "bound"):
            return None
        theme, line = context.theme, found.functions.line
        worst = Stroke(theme.bad, 2.2, "dashed")
        marks = [line_across(line(found.largest.member), context.box, worst, "Largest gap")]
        if self.chart in _OF_MEMBERS and not found.is_own_fit:
            best = Stroke(theme.good, 2.2, "dashed")
            marks.append(
                line_across(line(found.fit.member), context.box, best, "Best in the class")
            )
        tiles = [
            Tile("Fit's gap", number(found.fit.size, 3), "true − sample loss"),
            Tile("Largest gap", number(found.value, 3), "G"),
            Tile(f"M/{self.n}", number(found.corridor.width, 3), "one point's reach"),
        ]
        return Overlay(marks, tiles=tiles[: 2 if self.chart in _OF_MEMBERS else 3])

    def _corridor(self, context: Context, found: LargestGap) -> Shown | None:
        theme, corridor, document = context.theme, found.corridor, context.document
        if len(document.points) != found.n:
            return None
        centre, width, columns = corridor.centre, corridor.width, np.arange(len(corridor.points))
        places = np.full((found.n, 2), np.nan)
        places[corridor.points] = np.column_stack([columns, np.full(len(columns), centre)])
        if corridor.moved is not None:
            places[corridor.moved, 1] = found.value
        left, right, low, high = -1.0, float(len(columns)), centre - width, centre + width
        band = np.array([(left, low), (right, low), (right, high), (left, high)])
        ends = (np.column_stack([columns, each]) for each in (corridor.lows, corridor.highs))
        lows, highs = ends
        marks: list[Mark] = [
            Areas([band], translucent(theme.good, 0.13)),
            *(Rule("y", each, Stroke(theme.good, 1.6)) for each in (low, high)),
            beside((left + 0.01, high), f"+ M/{self.n}", theme.good, theme, down=-11),
            beside((left + 0.01, low), f"− M/{self.n}", theme.good, theme, down=11),
            Segments(lows, highs, Stroke(translucent(theme.faint, 0.4), 3), "Each point's reach"),
            Rule("y", found.value, Stroke(theme.bad, 2), "G now"),
            *point_markers(document, places, theme),
        ]
        moved = number(round(abs(found.value - centre), 9), 2)
        figure = Figure(
            marks,
            NO_AXIS,
            Scale("largest gap G"),
            Box(left, right, centre - 1.5 * width, centre + 1.5 * width),
            title=f"G has moved by {moved} ≤ M/{self.n} = {number(width, 2)}",
        )
        some = "" if len(columns) == found.n else f" {len(columns)} of the points are shown."
        note = (
            "Drag any one point, as far as you like: G stays in the corridor. Each grey bar is "
            f"how far G went with that point tried all over the box.{some}"
        )
        return Shown([figure], note)

    def _tail(self, context: Context, found: LargestGap, fresh: Resampled) -> Shown:
        """G must not be far above its mean, and the complexity not far below its own."""
        theme, delta, of_gap = context.theme, context.document.bounds.delta, self.chart == "tail"
        name, every, own, spread, side = "G", fresh.gaps, found.value, fresh.spread, 1
        if not of_gap:
            name, every = ("R̂", fresh.r_hat) if self.absolute else ("Rad", fresh.rad)
            own = found.complexity[self.absolute] if found.complexity else np.nan
            spread, side = spread * (1 + self.absolute), -1
        values, mean = every[: self.count], float(every.mean())
        title = f"{name} on {counted(len(values), 'sample')} of {self.n} = {fresh.n:,}"
        axis = Scale("largest gap G" if of_gap else f"complexity {name}")
        if not self.option("mcdiarmid", True):
            marks, box = _spread(values, every, own if fresh.n == found.n else None, name, theme)
            note = f"Each sample has its own {name}. E {name} is the mean of all {len(every):,}."
            return Shown([Figure(marks, axis, Scale("share"), box, title=title)], note)
        reach = spread * deviation(fresh.n, 0.005)
        # The axis is that of the scene's own n, so that the picture narrows as the slider rises.
        wider = float(np.clip(np.sqrt(fresh.n / found.n), 1, 5))
        ends = every.min(), every.max(), mean + side * reach, mean - side * reach / 4
        across = span([wider * np.array([0.0, *ends])], 0.02)
        excess = np.linspace(0, across[1] - across[0], 300)
        xs, shares = (
            mean + side * excess,
            np.mean(side * (values[:, None] - mean) >= excess, axis=0),
        )
        bound = mcdiarmid(excess, fresh.n, spread)
        under = np.column_stack([[mean, *xs, xs[-1]], [0, *bound, 0]])
        bars = histogram(values, bin_edges(every))
        bars[:, 1] *= _PEAK / bars[:, 1].max()
        marks = [
            Areas([under], translucent(theme.caution, 0.1)),
            Areas([bars], translucent(theme.accent, 0.4)),
            Rule("x", mean, Stroke(theme.faint, 1, "dashed")),
            beside((mean, 1.0), f"E {name}", theme.faint, theme, "left" if of_gap else "right"),
            Lines([np.column_stack([xs, bound])], Stroke(theme.caution, 2.4), "McDiarmid"),
            Lines([np.column_stack([xs, shares])], Stroke(theme.accent, 2.2), "Share beyond"),
        ]
        if fresh.n == found.n:
            yours = np.array([(own, 0.0), (own, 0.7)])
            marks.append(Lines([yours], Stroke(theme.bad, 2), "Yours"))
        figure = Figure(marks, axis, Scale("share"), Box(*across, 0, 1.1), title=title)
        chance = delta if of_gap else delta / 2
        limit = mean + side * spread * deviation(fresh.n, chance)
        beyond = int(np.count_nonzero(side * (values - limit) > 0))
        note = (
            f"The bars are the histogram of {name}, on a scale of their own. "
            f"With M = {number(fresh.spread, 3)}, McDiarmid "
            f"lets a share of {chance:g} lie {'above' if of_gap else 'below'} {number(limit, 3)}, "
            f"and {beyond} of these {len(values):,} do. E {name} is the mean of all {len(every):,}."
        )
        return Shown([figure], note if of_gap else f"{note} Each is estimated from {FLIPS} flips.")

    def _holds(self, context: Context, found: LargestGap, fresh: Resampled) -> Shown:
        theme, delta = context.theme, context.document.bounds.delta
        bounds = fresh.bounds(self.absolute, delta)
        gaps, count = fresh.gaps[: len(bounds)], self.count
        complexities = fresh.r_hat if self.absolute else 2 * fresh.rad
        right = bounds.max() * float(np.clip(np.sqrt(fresh.n / found.n), 1, 5))
        edges = np.linspace(min(gaps.min(), 0.0), bounds.max() * 1.001, 70)
        parts: list[tuple[Floats, str, str]] = [
            (gaps, theme.bad, "G"),
            (complexities, theme.accent, "R̂" if self.absolute else "2 Rad"),
            (bounds, theme.good, "The bound"),
        ]
        marks = [
            Areas([histogram(values[:count], edges)], translucent(colour, 0.6), name)
            for values, colour, name in parts
        ]
        top = max(each.outlines[0][:, 1].max() for each in marks)
        broken = int(np.count_nonzero(gaps[:count] > bounds[:count]))
        title = f"Broken on {broken} of {counted(count, 'sample')}; δ = {delta:g}"
        box = Box(*span([edges[0], right], 0.03), 0, 1.08 * top)
        figure = Figure(marks, Scale("loss"), Scale("share"), box, title=title)
        note = (
            f"Each fresh sample of {fresh.n:,} points has its own largest gap, and its own bound. "
            "The bound uses the sample alone, and covers every member of the class at once."
        )
        return Shown([figure], note)


def _spread(
    values: Floats, every: Floats, own: float | None, name: str, theme: Theme
) -> tuple[list[Mark], Box]:
    """The histogram alone, close up, of the first values of `every`."""
    edges, mean = bin_edges(every), float(every.mean())
    bars = histogram(values, edges)
    top = 1.15 * bars[:, 1].max()
    marks: list[Mark] = [
        Areas([bars], translucent(theme.accent, 0.4), "Fresh samples"),
        Rule("x", mean, Stroke(theme.ink, 1.6, "dashed"), f"E {name}"),
    ]
    if own is not None:
        marks.append(Rule("x", own, Stroke(theme.bad, 2), "Yours"))
    return marks, Box(*span([edges, mean if own is None else own]), 0, top)


def _curves(found: LargestGap, theme: Theme, *, close_up: bool) -> Shown:
    functions, gaps = found.functions, found.true - found.sample
    xs = functions.places
    between = np.column_stack([[xs[0], *xs, xs[-1]], [0, *gaps, 0]])
    marks: list[Mark] = [
        Areas([between], translucent(theme.bad, 0.4), "" if close_up else "Gap"),
        Rule("y", 0, Stroke(theme.rule)),
        Rule("y", found.value, Stroke(theme.bad, 1, "dotted")),
    ]
    curves = (found.true, theme.ink, "True L"), (found.sample, theme.accent, "Sample L̂")
    drawn = () if close_up else curves
    marks += [Lines([np.column_stack([xs, ys])], Stroke(c, 1.8), name) for ys, c, name in drawn]
    low, high = span([*(each[0] for each in drawn), gaps, 0.0, found.value, found.fit.size])
    for gap, colour, name in ((found.fit, theme.good, "fit"), (found.largest, theme.bad, "G")):
        x = float(xs[gap.member[1]])
        ends = [np.array([(x, y)]) for y in ((0, gap.size) if close_up else (gap.sample, gap.true))]
        marks.insert(1, Rule("x", x, Stroke(translucent(colour, 0.6), 1, "dashed")))
        marks.append(Segments(ends[0], ends[1], Stroke(colour, 2.6), heads="ruler"))
        marks.append(beside((x, high), name, colour, theme, down=-6 if name == "G" else 12))
    figure = Figure(
        marks,
        Scale(functions.axis),
        Scale("L − L̂" if close_up else functions.loss),
        Box(*span([xs], 0.015), low, high + 0.15 * (high - low)),
        title=f"The fit's gap {number(found.fit.size, 2)} ≤ G = {number(found.value, 2)}",
    )
    fit = "Your fit is rounded to its nearest member."
    if not found.is_own_fit:
        fit = "Your fit is not in it (try linear, with no offset), so its best member stands in."
    sliced = " The curves are those of G's offset." * (len(getattr(functions, "offsets", ())) > 1)
    note = f"The class is {functions.text}. {fit}{sliced} True means are over {POOL:,} points."
    return Shown([figure], note)
