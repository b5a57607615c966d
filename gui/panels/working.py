"""A textbook bound with the fit's numbers put in, so that it can be checked by hand."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from marginlab.analysis import Analysis
from marginlab.gui.formats import number
from marginlab.gui.panels.readings import bound_value
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import column, label
from marginlab.gui.widgets.grid import Cell, Grid, Latex
from marginlab.solvers.bounds import textbook


class WorkingPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._store = session.store
        self.sum = Grid(session.typesetter, "The bound, term by term")
        self.remarks = label(role="faint", wrap=True)
        self.remarks.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.sum, self.remarks, None, spacing=8))

    def show_bound(self, name: str, analysis: Analysis) -> None:
        bound, model, written = (
            analysis.bounds[name],
            analysis.document.model,
            self._store.notation.written,
        )
        lines = textbook.working(bound, model.task)
        subject = "true error ≤" if model.task == "classify" else "true MSE ≤"
        cells: list[list[Cell]] = [["", "The formula", "with this fit's numbers", ""]]
        for sign, line in zip([subject, *"+" * len(lines)], lines, strict=False):
            cells.append(
                [sign, Latex(written(line.latex)), line.numbers, f"= {number(line.value)}"]
            )
        cells.append(["", "", "The sum, rounded up", f"= {bound_value(bound)}"])
        self.sum.show_cells(cells, self._store.theme.ink)
        remarks = textbook.remarks(bound, model.task, model.offset)
        self.remarks.setText(
            written("\n".join([*remarks, analysis.guarantee_status.of(name).reason]))
        )
