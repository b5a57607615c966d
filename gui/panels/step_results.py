"""The results while a step withholds the fit, or the bounds that have not been taught."""

from dataclasses import replace

from PySide6.QtCore import Qt

from marginlab.gui.panels import Panel
from marginlab.gui.panels.bars import BoundBars
from marginlab.gui.panels.readings import fit_rows
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import CONCEALED
from marginlab.gui.widgets.basic import Badge, column, holder, label, row
from marginlab.gui.widgets.readout import Readout


class StepResults(Panel):
    def __init__(self, session: Session) -> None:
        store = session.store
        super().__init__(session, session.runner.extras_ready, store.theme_changed, store.stepped)
        self.message, self.statement = label(wrap=True), label(wrap=True)
        self.statement.setMinimumHeight(3 * self.fontMetrics().lineSpacing())  # or the bars jump
        self.statement.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.numbers, self.bars = Readout("The fit"), BoundBars()
        self.standing, self.reason = Badge("Standing of the bounds"), label(role="faint", wrap=True)
        heading = row(label("Bounds so far", "heading"), None, self.standing)
        parts = column(heading, self.statement, self.bars, self.reason, spacing=5)
        parts.setContentsMargins(0, 8, 0, 0)
        self._bounds = holder(parts, "below")
        top = label("Fit", "heading")
        self.setLayout(column(top, self.message, self.numbers, self._bounds, None, margin=10))

    def _refresh(self) -> None:
        store, runner, theme = self._store, self._runner, self._store.theme
        analysis = None if store.concealed else runner.analysis
        flaw = (
            analysis.solution.message if analysis and analysis.solution.status != "optimal" else ""
        )
        self.message.setText(CONCEALED if store.concealed else runner.failure or flaw)
        self.message.setVisible(bool(self.message.text()))
        self.numbers.show_rows(fit_rows(analysis, runner.extras) if analysis else [])
        every = analysis.bounds.items() if analysis else ()
        taught = {k: v for k, v in every if store.document.shows(k) and v.value is not None}
        self._bounds.setVisible(bool(taught))
        if analysis and taught:
            # By the step's order, and never by value: the least of several would not hold at δ.
            leading = next(k for k in store.document.taught_bounds or taught if k in taught)
            status = analysis.guarantee_status
            self.standing.say(status.word, theme.good if status.guarantee else theme.caution)
            self.statement.setText(analysis.statement(leading))
            self.reason.setText(status.reason)
            shown = replace(analysis, bounds=taught, leading=leading)
            self.bars.show_bounds(shown, runner.extras, theme)
