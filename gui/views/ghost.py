"""The ghost sample, its pairs swapped by coins, and the chain that ends at the complexity."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Rule,
    Scale,
    Segments,
    Stroke,
)
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import span
from marginlab.gui.views.proof import ClassView, OptionSlider, Shown, Trials
from marginlab.gui.views.statistics import ERROR_BARS, Bar, bars, bin_edges, histogram
from marginlab.gui.widgets.basic import Part
from marginlab.studies.proofs.estimates import Estimate
from marginlab.studies.proofs.ghost import GHOST, SWAPPED, Twins, twins
from marginlab.studies.proofs.pool import TRIALS
from marginlab.wording import counted
from marginlab.worker import Job

_GHOST = r"E \; \sup_w \, (\hat{L}' - \hat{L})"
_SWAPPED = r"E \; \sup_g \; \frac{1}{n} \sum s_i (g(z'_i) - g(z_i))"
_SPLIT = r"2 \, E \; \sup_g \; \frac{1}{n} \sum s_i g(z_i)"
_AS_RAD = r" = 2 \, E \, \mathrm{Rad}"
# Each link of the chain: its short line, its formula, and why it follows from the one before.
_LINKS = (
    ("E G", r"E \, G = E \; \sup_w \, (L - \hat{L})", "Start from the mean of the largest gap."),
    (
        "≤ E sup (L̂′ − L̂)",
        rf"E \; \sup_w \, (E' \hat{{L}}' - \hat{{L}}) \le {_GHOST}",
        "L is the mean of the ghost's L̂′, and a supremum of means is at most the mean supremum.",
    ),
    (
        "= E sup mean s(g′ − g)",
        f"= {_SWAPPED}",
        "The two points of a pair are drawn alike, so swapping them changes no distribution.",
    ),
    (
        "≤ 2 E sup mean s·g",
        rf"\le {_SPLIT}",
        "The supremum of a sum is at most the sum of the suprema, and −s is as likely as s.",
    ),
    (
        "≤ E R̂",
        r"\le E \; \sup_g \; |\frac{2}{n} \sum s_i g(z_i)| = E \hat{R}",
        "An absolute value can only add.",
    ),
)
_PICTURE_OF_LINK = {GHOST: "twin", SWAPPED: "swap"}  # the other links have no ghost in them


class GhostView(ClassView[Twins]):
    kind, title = "ghost", "Ghost Sample"
    help = "A twin sample stands in for the population, and coins swap the twins"
    choices: ClassVar = {
        "twin": "The twin sample",
        "swap": "Coins swap the pairs",
        "histograms": "Swapping changes nothing",
        "chain": "The chain of the proof",
    }

    def make_readings(self) -> Sequence[Part]:
        self.link_slider = OptionSlider("Link", "The line of the proof that has been reached")
        self.link_slider.slider.moved_to.connect(lambda link: self.put(link=int(link)))
        return (self.link_slider,)

    @property
    def links(self) -> int:
        """Only R̂ needs the last."""
        return len(_LINKS) - (not self.absolute)

    @property
    def link(self) -> int:
        return min(max(int(self.option("link", self.links)), 1), self.links)

    def trials(self) -> Trials | None:
        if self.chart in ("twin", "swap"):
            return Trials("flips", 40, 1, pace=900) if self.chart == "swap" else None
        return Trials("trials", self.result.links.shape[1] if self.result else TRIALS, TRIALS)

    def show_controls(self) -> None:
        super().show_controls()
        self.link_slider.show_value("Link", self.link, range(1, self.links + 1))
        self.link_slider.setVisible(self.chart == "chain" and not self.failure)

    def job(self, frame: Frame, state: ViewState) -> Job:
        flip = 0 if self.chart == "twin" else self.count
        return Job(twins, (frame.analysis.document, self.class_name, flip))

    def formula_lines(self) -> Sequence[str]:
        ends_at_rad = self.link == self.links and not self.absolute
        return {
            "twin": (rf"E \; \sup_w \, (L - \hat{{L}}) \le {_GHOST}",),
            "swap": (r"\hat{L}' - \hat{L} \; \to \; \frac{1}{n} \sum s_i (g(z'_i) - g(z_i))",),
            "histograms": (_GHOST, f"= {_SWAPPED}"),
            "chain": (_LINKS[self.link - 1][1] + _AS_RAD * ends_at_rad,),
        }[self.chart]

    def show_result(self, context: Context, found: Twins) -> Shown:
        draw = {"histograms": self._histograms, "chain": self._chain}.get(self.chart, self._curves)
        return draw(found, context.theme)

    def overlay(self, context: Context, found: Twins | None) -> Overlay | None:
        points, theme = context.document.points, context.theme
        chart = _PICTURE_OF_LINK.get(self.link - 1) if self.chart == "chain" else self.chart
        if found is None or len(points) != len(found.ghosts) or chart is None:
            return None
        if chart == "twin":
            return Overlay(list(_markers(context, found.ghosts, hollow=True)))
        ghosts, kept = found.ghosts, found.signs > 0
        ties = (
            (kept, Stroke(translucent(theme.faint, 0.35)), "Kept"),
            (~kept, Stroke(translucent(theme.series[4], 0.7), 1.4), "Swapped"),
        )
        marks: list[Mark] = [
            *(Segments(points.plane[at], ghosts.plane[at], pen, name) for at, pen, name in ties),
            *_markers(context, ghosts.only(kept).joined(points.only(~kept)), hollow=True),
            *_markers(context, points.only(kept).joined(ghosts.only(~kept)), hollow=False),
        ]
        return Overlay(marks, alone=True)

    def _curves(self, found: Twins, theme: Theme) -> Shown:
        xs, gaps = found.functions.places, found.ghost - found.sample
        true, sample, ghost = (
            np.column_stack([xs, each]) for each in (found.true, found.sample, found.ghost)
        )
        at = [int(gaps.argmax())]
        marks: list[Mark] = [
            Areas([np.vstack([sample, ghost[::-1]])], translucent(theme.bad, 0.15)),
            Lines([true], Stroke(theme.faint, 1.2, "dotted"), "True L"),
            Lines([sample], Stroke(theme.accent, 1.8), "Sample L̂"),
            Lines([ghost], Stroke(theme.series[0], 1.8), "Ghost L̂′"),
            Segments(sample[at], ghost[at], Stroke(theme.bad, 2.6), heads="ruler"),
        ]
        title = f"sup (L̂′ − L̂) = {number(found.value, 2)}"
        note = (
            "The hollow points are a second sample, drawn as yours was. Their curve stands in for "
            "the true one. That widens the largest gap on average, though not every time."
        )
        if self.chart == "swap":
            title = f"{np.count_nonzero(found.signs < 0)} pairs swapped: {title}"
            note = (
                "Each point is tied to its twin, and a coin decides whether they change places. "
                "What results is as likely a pair of samples as the one that you drew."
            )
        box = Box(xs[0], xs[-1], *span([found.true, found.sample, found.ghost, 0.0]))
        x, y = Scale(found.functions.axis), Scale(found.functions.loss)
        return Shown([Figure(marks, x, y, box, title=title)], note)

    def _histograms(self, found: Twins, theme: Theme) -> Shown:
        edges = bin_edges(found.links[[GHOST, SWAPPED]])
        plain, swapped = found.links[[GHOST, SWAPPED], : self.count]
        outlines = histogram(plain, edges), histogram(swapped, edges)
        means = Estimate.of(plain), Estimate.of(swapped)
        marks: list[Mark] = [
            Areas([outlines[0]], translucent(theme.series[0], 0.45), "As drawn"),
            Lines([outlines[1]], Stroke(theme.series[4], 2.2), "Swapped by coins"),
            Rule("x", means[0].mean, Stroke(theme.series[0], 1.4, "dashed")),
            Rule("x", means[1].mean, Stroke(theme.series[4], 1.4, "dashed")),
        ]
        box = Box(*span([edges, 0.0], 0.02), 0, 1.1 * max(each[:, 1].max() for each in outlines))
        title = f"Means: {_text(means[0])} and {_text(means[1])}"
        x = Scale(f"sup (L̂′ − L̂), in {counted(len(plain), 'trial')}")
        note = (
            "Each trial draws a new sample, ghost and coins. The two values differ in a trial, "
            f"but have one distribution, so the histograms come together. Means are {ERROR_BARS}"
        )
        return Shown([Figure(marks, x, Scale("share"), box, title=title)], note)

    def _chain(self, found: Twins, theme: Theme) -> Shown:
        colours = theme.bad, theme.series[0], theme.series[4], theme.accent, theme.accent
        rows = [
            Bar(link[0], Estimate.of(values[: self.count]), colour)
            for link, values, colour in zip(
                _LINKS[: self.links], found.links, colours, strict=False
            )
        ]
        title = f"Means of {self.count:,} trials, {ERROR_BARS}"
        if self.count == 1:
            title = "In one trial the chain need not hold"
        note = f"{_LINKS[self.link - 1][2]} The chain holds for the means, and not in each trial."
        return Shown([bars(rows, self.link, title, theme)], note)


def _markers(context: Context, points: Dataset, *, hollow: bool) -> Iterator[Markers]:
    document, theme = replace(context.document, points=points), context.theme
    for place, each in enumerate(point_markers(document, points.plane, theme, labelled=True)):
        if hollow:
            edge = Stroke(each.symbol.fill or theme.ink, 1.6)
            symbol = replace(each.symbol, fill=theme.paper, edge=edge)
            each = Markers(each.xy, symbol, "" if place else "Ghost")
        yield each


def _text(estimate: Estimate) -> str:
    error = f" ± {number(estimate.error, 1)}" if estimate.error > 0 else ""
    return number(estimate.mean, 3) + error
