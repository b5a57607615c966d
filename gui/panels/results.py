"""The numbers of the fit, and the bounds at a glance."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from marginlab.analysis import Analysis
from marginlab.gui.formats import tip
from marginlab.gui.panels import Panel
from marginlab.gui.panels.bars import BoundBars
from marginlab.gui.panels.readings import fit_rows, theory_rows
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Badge, column, holder, label, link, row
from marginlab.gui.widgets.readout import Readout
from marginlab.solvers.bounds import BOUNDS

COMPLEXITY = "complexity"  # a topic beside the bounds' ids

_LEADING = (
    "This is the leading bound, in bold below. The setting picks it, and not its value: the "
    "smallest of several bounds would not hold with the stated confidence."
)


class ResultsPanel(Panel):
    explain = Signal(str)  # a bound's id, or COMPLEXITY

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.runner.extras_ready, session.store.theme_changed)
        self.status = Badge("Status of the fit")
        self.guarantee_status = Badge("Standing of the bounds")
        self.vacuous = Badge("Whether the leading bound is vacuous")
        self.message, self.statement = label(wrap=True), label(wrap=True)
        self.statement.setMinimumHeight(3 * self.fontMetrics().lineSpacing())  # or the bars jump
        self.statement.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.statement.setToolTip(tip(_LEADING))
        self.reason = label(role="faint", wrap=True)
        self.numbers, self.theory = Readout("The fit"), Readout("Complexity and margin bound")
        self.bars = BoundBars()
        self.bars.picked.connect(self.explain)
        self.complexity = link("Rademacher in full", "The chain for each class of functions")
        self.complexity.clicked.connect(lambda: self.explain.emit(COMPLEXITY))
        help = "Choose one to see why it does not apply"
        self.absent = link("Bounds that do not apply", help, self._list_absent)
        heading = row(label("Bounds", "heading"), None, self.vacuous, self.guarantee_status)
        links = row(self.complexity, None, self.absent)
        summary = self.statement, self.bars, self.theory
        parts = column(heading, *summary, links, self.reason, spacing=5)
        parts.setContentsMargins(0, 8, 0, 0)
        self._bounds = holder(parts, "below")
        top = row(label("Fit", "heading"), None, self.status)
        self.setLayout(column(top, self.message, self.numbers, self._bounds, None, margin=10))

    def _refresh(self) -> None:
        runner, theme = self._runner, self._store.theme
        analysis = runner.analysis
        solution = analysis.solution if analysis else None
        if runner.failure:
            self.status.say("no fit", theme.bad)
        elif solution is None or runner.late:
            self.status.say("fitting…", theme.faint)
        else:
            tone = {"optimal": theme.good, "inexact": theme.bad}.get(solution.status, theme.caution)
            lost = solution.status == "inexact" and not solution.has_fit
            self.status.say("no fit" if lost else solution.status.replace("-", " "), tone)
        plain = solution is None or solution.status == "optimal"
        self.message.setText(runner.failure if plain or not solution else solution.message)
        self.message.setVisible(bool(self.message.text()))
        self.numbers.show_rows(fit_rows(analysis, runner.extras) if analysis else [])
        self._bounds.setVisible(solution is not None and solution.has_fit)
        if analysis and analysis.solution.has_fit:
            self._show_bounds(analysis)

    def _show_bounds(self, analysis: Analysis) -> None:
        theme, extras, status = self._store.theme, self._runner.extras, analysis.guarantee_status
        self.guarantee_status.say(status.word, theme.good if status.guarantee else theme.caution)
        self.vacuous.say("vacuous" if analysis.bounds[analysis.leading].vacuous else "", theme.bad)
        self.statement.setText(analysis.statement())
        self.reason.setText(status.reason)
        self.bars.show_bounds(analysis, extras, theme)
        self.theory.show_rows(theory_rows(analysis, extras))
        count = len(self._absent())
        self.absent.setText(f"{count} {'does' if count == 1 else 'do'} not apply")
        self.absent.setVisible(count > 0)

    def _absent(self) -> list[str]:
        analysis = self._runner.analysis
        return [
            name
            for name, bound in (analysis.bounds.items() if analysis else ())
            if bound.value is None and BOUNDS[name].task == self._store.document.model.task
        ]

    def _list_absent(self, menu: QMenu) -> None:
        for name in self._absent():
            menu.addAction(BOUNDS[name].title, partial(self.explain.emit, name))
