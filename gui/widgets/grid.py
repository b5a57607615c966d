"""A small table whose cells are text or formulas."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from marginlab.gui.state.typesetter import Typesetter
from marginlab.gui.widgets.basic import label
from marginlab.gui.widgets.formula import Formula


@dataclass(frozen=True)
class Latex:
    source: str


Cell = str | Latex


class Grid(QWidget):
    """The first row and the first column are headings. Widgets are reused while the shape lasts."""

    def __init__(self, typesetter: Typesetter, name: str, spacing: int = 12) -> None:
        super().__init__()
        self._typesetter = typesetter
        self.cells: Sequence[Sequence[Cell]] = ()
        self._widgets: list[QLabel | Formula] = []
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setHorizontalSpacing(spacing)
        self._layout.setVerticalSpacing(3)
        self.setAccessibleName(name)

    def show_cells(self, cells: Sequence[Sequence[Cell]], ink: str) -> None:
        if _shape(cells) != _shape(self.cells):
            self._rebuild(cells)
        self.cells = cells
        for widget, cell in zip(self._widgets, (c for line in cells for c in line), strict=True):
            if isinstance(widget, Formula) and isinstance(cell, Latex):
                widget.show_lines((cell.source,), ink)
            elif isinstance(widget, QLabel) and isinstance(cell, str):
                widget.setText(cell)

    def _rebuild(self, cells: Sequence[Sequence[Cell]]) -> None:
        for widget in self._widgets:
            widget.hide()
            widget.deleteLater()
        self._widgets = []
        for index in range(self._layout.columnCount()):
            self._layout.setColumnStretch(index, 0)
        for down, line in enumerate(cells):
            for across, cell in enumerate(line):
                self._widgets.append(self._widget_for(cell, down, across))
                self._layout.addWidget(self._widgets[-1], down, across)
                self._layout.setColumnStretch(across, int(across > 0))

    def _widget_for(self, cell: Cell, down: int, across: int) -> QLabel | Formula:
        if isinstance(cell, Latex):
            return Formula(self._typesetter, "Formula", largest=0.8)
        text = label(role="faint" if not down or not across else "")
        if across:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return text


def _shape(cells: Sequence[Sequence[Cell]]) -> list[list[type]]:
    return [[type(cell) for cell in line] for line in cells]
