"""The cross terms sᵢsⱼAᵢⱼ average out, and Jensen's inequality leaves the trace."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Rule,
    Scale,
    Stroke,
    Symbol,
)
from marginlab.gui.formats import number
from marginlab.gui.theme import Theme
from marginlab.gui.views.demonstration import NO_AXIS
from marginlab.gui.views.matrices import heat_map
from marginlab.gui.views.proof import ProofView, Shown, Trials
from marginlab.gui.views.statistics import (
    BANDED_FLIPS,
    ERROR_BARS,
    Bar,
    bars,
    beside,
    settling,
)
from marginlab.gui.widgets.basic import Chooser, Part
from marginlab.studies.proofs.cross_terms import FLIPS, SQUARED_TERMS, CrossTerms, cross_terms
from marginlab.studies.proofs.estimates import ERRORS_IN_A_BAR, Estimate, running_mean
from marginlab.wording import counted
from marginlab.worker import Job


class _Words(NamedTuple):
    title: str
    cell: str
    entry: str  # this and the rest are LaTeX
    diagonal: str
    factors: tuple[str, str]  # for Rad and for R̂


_TERMS = {
    "ball": _Words("The ball", "Kᵢⱼ", "K_{ij}", "K_{ii}", ("B", "2 B")),
    "square": _Words("The term f²", "Kᵢⱼ²", "K_{ij}^2", "K_{ii}^2", ("c", "2 c")),
    "cross": _Words(
        "The term 2yf", "yᵢyⱼKᵢⱼ", "y_i y_j K_{ij}", "y_i^2 K_{ii}", (r"2 \sqrt{c}", r"4 \sqrt{c}")
    ),
    "target": _Words("The term y²", "yᵢ²yⱼ²", "y_i^2 y_j^2", "y_i^4", ("1", "2")),
}


class CrossTermsView(ProofView[CrossTerms]):
    kind, title = "cross-terms", "Cross Terms"
    needs = Needs.TWO_CLASSES
    help = "Averaging over the coins removes every cross term, which leaves a closed form"
    choices: ClassVar = {
        "matrix": "The cross terms fade",
        "jensen": "Jensen's inequality",
        "split": "The square's three terms",
    }

    def own_controls(self) -> Sequence[Part]:
        self.terms = Chooser(
            "Term", "What the coins multiply", partial(self.set_option, "term", "")
        )
        self.terms.setMinimumContentsLength(10)
        return (self.terms,)

    @property
    def term(self) -> str:
        return self.one_of("term", list(_TERMS))

    def trials(self) -> Trials | None:
        usual = {"matrix": 1, "jensen": FLIPS}.get(self.chart)
        return Trials("flips", FLIPS, usual) if usual else None

    def show_controls(self) -> None:
        super().show_controls()
        self.terms.offer(((name, each.title, "") for name, each in _TERMS.items()), self.term)
        self.terms.setVisible(self.chart != "split")

    def job(self, frame: Frame, state: ViewState) -> Job:
        split = self.chart == "split"
        return Job(cross_terms, (frame.analysis, split or self.term != "ball", split))

    def formula_lines(self) -> Sequence[str]:
        words = _TERMS[self.term]
        every, diagonal = rf"\sum s_i s_j {words.entry}", rf"\sum {words.diagonal}"
        factor = rf"\frac{{{words.factors[self.absolute]}}}{{n}}"
        return {
            "matrix": (rf"E \, {every} = {diagonal}",),
            "jensen": (rf"{factor} E \sqrt{{{every}}} \le {factor} \sqrt{{{diagonal}}}",),
            "split": (r"(y - f)^2 = f^2 - 2 y f + y^2, \quad \|w\|^2 \le c",),
        }[self.chart]

    def show_result(self, context: Context, found: CrossTerms) -> Shown | None:
        if self.chart == "split":
            shown = self._split(found, context.theme)
        elif self.term in found.terms:
            shown = (self._matrix if self.chart == "matrix" else self._jensen)(found, context.theme)
        else:
            return None
        if shown and found.n < len(context.document.points) and not self.stale:
            return shown._replace(note=f"{shown.note} Only the first {found.n} points have coins.")
        return shown

    def _matrix(self, found: CrossTerms, theme: Theme) -> Shown:
        mean, count = found.averaged(self.term, self.count), self.count
        size, signs = len(mean), found.signs[count - 1]
        square = np.array([(0, 0), (1, 0), (1, -1), (0, -1), (0, 0)])
        cells = Box(-0.5, size - 0.5, 0.5 - size, 0.5)  # (i, j) is centred on (j, −i)
        diagonal = float(np.diag(mean).mean())
        marks: list[Mark] = [
            heat_map(mean, cells, theme, diagonal, (theme.positive, theme.negative)),
            Lines([size * square + (-0.5, 0.5)], Stroke(theme.rule)),
            Areas([], theme.positive, "positive"),
            Areas([], theme.negative, "negative"),
        ]
        for sign, fill, name in ((1, theme.ink, "s = +1"), (-1, theme.paper, "s = −1")):
            at = np.flatnonzero(signs == sign)
            edge = np.full(len(at), 0.5 + size / 28)
            xy = np.vstack([np.column_stack([at, edge]), np.column_stack([-edge, -at])])
            marks.append(Markers(xy, Symbol("circle", 4.5, fill, Stroke(theme.ink, 0.8)), name))
        cell, room = f"sᵢsⱼ{_TERMS[self.term].cell}", 0.5 + size / 13
        title = f"{cell}, for one flip" if count == 1 else f"{cell}, the mean of {count:,} flips"
        box = Box(-room, size - 0.4, 0.4 - size, room)
        some = "" if size == found.n else f" These are the first {size} points."
        note = (
            "On the diagonal sᵢsᵢ = 1 whatever the coins. Off it, sᵢsⱼ is −1 as often as +1: the "
            f"mean fades like 1/√flips. The dots are the latest flip.{some}"
        )
        return Shown([Figure(marks, NO_AXIS, NO_AXIS, box, equal_scales=True, title=title)], note)

    def _jensen(self, found: CrossTerms, theme: Theme) -> Shown:
        term, times = found.terms[self.term], 1 + self.absolute
        lengths, trace = times * term.lengths[: self.count], times * term.trace
        counts = np.arange(1.0, len(lengths) + 1)
        root = np.column_stack([counts, np.sqrt(running_mean(lengths**2)[0])])
        marks: list[Mark] = [
            Rule("y", trace, Stroke(theme.bad, 1.6, "dashed"), "diagonal"),
            Lines([root], Stroke(theme.series[0], 1.8), "√ of mean"),
            *settling(lengths, theme.accent, "mean of √"),
        ]
        top = 1.6 * trace
        if found.worst_case is not None:
            worst = times * found.worst_case
            name = f"{'2' * self.absolute}BR/√{self.n} = {number(worst, 3)}"
            marks.append(Rule("y", worst, Stroke(theme.faint, 1.4, "dotted")))
            name, at = (name, worst) if worst < top else (f"{name} ↑", 0.99 * top)
            marks.append(beside((FLIPS, at), name, theme.faint, theme, "left", 11))
        mean, rms = (number(each, 3) for each in (lengths.mean(), root[-1, 1]))
        figure = Figure(
            marks,
            BANDED_FLIPS,
            Scale("agreement"),
            Box(1, 1.1 * FLIPS, top / 4, top or 1.0),
            title=f"{counted(len(lengths), 'flip')}: {mean} ≤ {rms} → {number(trace, 3)}",
        )
        note = (
            "The mean of the roots is never above the root of the mean: that is Jensen. As the "
            "cross terms fade, the root of the mean settles on the diagonal's share alone."
        )
        if self.term == "target" and not self.absolute:
            note += " Only R̂ needs this term: without the absolute value its mean is 0."
        return Shown([figure], note)

    def _split(self, found: CrossTerms, theme: Theme) -> Shown | None:
        if found.whole is None:
            return None
        times, whole = 1 + self.absolute, found.whole[self.absolute]
        names = SQUARED_TERMS if self.absolute else SQUARED_TERMS[:2]
        terms = [found.terms[name] for name in names]
        unsplit = Estimate(whole.empirical or 0.0, ERRORS_IN_A_BAR * whole.standard_error)
        parts = zip(("≤ that of f²", "+ that of 2yf", "+ that of y²"), terms, strict=False)
        rows = [Bar(f"{'R̂' if self.absolute else 'Rad'} of (y − f)²", unsplit, theme.bad)]
        for (line, term), colour in zip(parts, theme.series, strict=False):
            start = sum(each.estimate.mean for each in rows[1:])
            rows.append(Bar(line, Estimate.of(times * term.lengths), colour, start))
        closed = Estimate(times * sum(term.trace for term in terms))
        rows.append(Bar("≤ the closed forms", closed, theme.accent))
        title = f"c = {number(found.limit, 3)}; means over flips, {ERROR_BARS}"
        note = (
            "Each term gets its own best w, which can only add. Cauchy–Schwarz and Jensen then "
            "give each a closed form, and their sum is the ridge bound's complexity."
        )
        if not self.absolute:
            note += " Rad counts twice there, and y² drops out: its mean over the flips is 0."
        return Shown([bars(rows, len(rows), title, theme)], note)
