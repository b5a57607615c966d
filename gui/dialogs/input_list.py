"""A table's columns of numbers, to tick those that are the inputs."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from marginlab.files import Table
from marginlab.gui.formats import one_line
from marginlab.gui.widgets.basic import describe

_MOST_LISTED = 1000
_State = Qt.CheckState


class InputList(QListWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self._columns: list[int] = []  # of the table, one for each row
        self._order: Sequence[int] = ()
        describe(self, "Ticked inputs", "Tick the columns to fit")
        self.setFixedHeight(5 * self.fontMetrics().height() + 10)
        self.itemChanged.connect(lambda _: changed())

    def offer(self, table: Table, ticked: Sequence[int]) -> None:
        usable = [
            k for k, each in enumerate(table.columns[:_MOST_LISTED]) if each.numeric or each.dated
        ]
        self._columns, self._order, titles = sorted({*usable, *ticked}), ticked, table.titles
        with QSignalBlocker(self):
            self.clear()
            for index in self._columns:
                item = QListWidgetItem(one_line(titles[index])[:60], self)
                item.setCheckState(_State.Checked if index in ticked else _State.Unchecked)

    @property
    def ticked(self) -> tuple[int, ...]:
        """Until they are changed, in the order given: that matches test points to a fit."""
        rows = enumerate(self._columns)
        found = [index for row, index in rows if self.item(row).checkState() == _State.Checked]
        return tuple(self._order if set(found) == set(self._order) else found)
