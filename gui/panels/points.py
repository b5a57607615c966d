"""The points as a table, in which values, labels and weights can be typed."""

from functools import partial

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from marginlab.analysis import is_multiclass
from marginlab.dataset import Dataset
from marginlab.files import dates
from marginlab.gui.canvas.point_symbols import class_name
from marginlab.gui.formats import exact, number, one_line, parsed, tip
from marginlab.gui.panels import Panel
from marginlab.gui.state import edits
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import button, column, describe, row
from marginlab.solvers.multiclass import Multiclass

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_MOST_RANGES = 2000  # Qt takes seconds over a selection in more pieces
_MOST_STRETCHED = 6  # columns; more keep their widths, and scroll
_OUTPUTS = "f", "α", "predicted"
_SIGNS = {"1": 1, "+1": 1, "+": 1, "-1": 0, "-": 0, "0": 0}


class PointsModel(QAbstractTableModel):
    """It shows a snapshot, which is renewed only while the table is in sight.

    The data's own columns come first, then the label and the weight, and last the fit's numbers.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._store = session, session.store
        self._document = session.store.document
        self._titles: list[str] = []
        self._contents: list[int | str] = []  # of each column: the data's own are numbered

    def refresh(self) -> None:
        document = self._store.document
        points = document.points
        columns: dict[int | str, str] = dict(enumerate(document.column_titles))
        if document.model.task == "classify" or points.roles.up is None:
            columns["label"] = points.label_column or "label"
        columns["weight"] = "weight"
        typed = len(columns)
        outputs = ["predicted"] if is_multiclass(points, document.model) else ["f", "α"]
        contents, titles = [*columns, *outputs], [*map(one_line, columns.values()), *outputs]
        is_alike = (contents, titles) == (self._contents, self._titles)
        if not is_alike or len(points) != len(self._document.points):
            self.beginResetModel()
            self._document, self._titles, self._contents = document, titles, contents
            self.endResetModel()
        elif rows := len(points):
            # A fit that arrives must not renew the cell that is being typed in.
            first = typed if points is self._document.points else 0
            self._document, last = document, self.index(rows - 1, len(titles) - 1)
            self.dataChanged.emit(self.index(0, first), last, [_Role.DisplayRole])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._document.points)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _Role.DisplayRole else None
        if role == _Role.ToolTipRole:
            return tip(self._titles[section])
        return self._titles[section] if role == _Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        is_typed = index.isValid() and self._contents[index.column()] not in _OUTPUTS
        return flags | Qt.ItemFlag.ItemIsEditable if is_typed else flags

    def data(self, index: Index, role: int = 0) -> object:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (_Role.DisplayRole, _Role.EditRole) or not index.isValid():
            return None
        points, place, content = self._document.points, index.row(), self._contents[index.column()]
        write = exact if role == _Role.EditRole else number
        if isinstance(content, int):
            value = float(points.values[place, content])
            return (content in points.dated and dates.written(value)) or write(value)
        if content == "label":
            return one_line(class_name(points, int(points.labels[place])))
        if content == "weight":
            return write(float(points.weights[place]))
        return self._output(place, content)

    def setData(self, index: Index, text: object, role: int = 0) -> bool:
        if self._document is not self._store.document or not index.isValid():
            return False
        points, which, typed = self._document.points, np.array([index.row()]), str(text).strip()
        try:
            if isinstance(content := self._contents[index.column()], int):
                values = points.values[which]
                day = dates.parse(typed) if content in points.dated else None
                values[0, content] = edits.coordinate(parsed(typed) if day is None else day)
                name, points = "Type Coordinate", points.moved(which, values)
            elif content == "label":
                name, points = "Relabel Point", points.relabelled(which, _label(points, typed))
            else:
                name, points = "Type Weight", points.reweighted(which, _weight(typed))
        except ValueError as error:
            self._session.notice.emit(str(error))
            return False
        self._store.revise(name, points=points)
        return True

    def _output(self, place: int, content: str) -> str:
        analysis, points = self._session.runner.analysis, self._document.points
        if not analysis or not analysis.fit.has_fit or len(analysis.fit.y) != len(points):
            return ""
        if isinstance(fit := analysis.fit, Multiclass):
            name = class_name(analysis.document.points, int(fit.predictions[place]))
            return one_line(name) if content == "predicted" else ""
        if content == "f":
            return number(float(fit.values[place]))
        alphas = self._store.notation.alphas(fit) if content == "α" else None
        return "" if alphas is None else number(float(alphas[place]))


def _label(points: Dataset, text: str) -> int:
    """A class by its name or the start of it. Of two classes, its sign will do as well."""

    def plain(name: str) -> str:
        return one_line(name).replace("−", "-").casefold()

    shown = [one_line(class_name(points, k)) for k in range(len(points.classes))]
    if text in shown:
        return shown.index(text)
    typed, names = plain(text), [plain(each) for each in points.class_titles]
    if not points.is_multiclass and typed in _SIGNS:
        return _SIGNS[typed]
    if typed in names:
        return names.index(typed)
    if typed and len(begun := [k for k, name in enumerate(names) if name.startswith(typed)]) == 1:
        return begun[0]
    if points.is_multiclass:
        raise ValueError(f"The classes are {', '.join(shown)}, and “{text}” is none of them.")
    raise ValueError(f"A label is +1, −1 or the name of a class, and “{text}” is none of them.")


def _weight(text: str) -> float:
    if not 0 < (weight := parsed(text)) <= edits.LARGEST_COORDINATE:
        raise ValueError("A weight must be above 0. To leave a point out, delete it.")
    return weight


class PointsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.store.changed, session.store.layout_changed)
        self._syncing = False
        self.model = PointsModel(session)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setModel(self.model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setCornerButtonEnabled(False)
        table.horizontalHeader().setResizeContentsPrecision(20)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.model.modelReset.connect(self._size_columns)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            # With the table's own, each repaint would ask about every selected cell.
            header.setSelectionModel(QItemSelectionModel(self.model, header))
        describe(table, "Points", "Type to change a value, a label or a weight")
        table.setToolTip("")
        table.selectionModel().selectionChanged.connect(self._push_selection)
        self.add = button("Add", "Add a point, and type its coordinates", self._add)
        delete = partial(edits.delete, self._store)
        self.remove = button("Delete", "Delete the selected points", delete)
        self.setLayout(column(table, row(self.add, self.remove, None), margin=8))
        self._store.selection_changed.connect(self._pull_selection)

    def _refresh(self) -> None:
        self._syncing = True
        self.model.refresh()
        self._syncing = False
        self._pull_selection()

    def _size_columns(self) -> None:
        header, modes = self.table.horizontalHeader(), QHeaderView.ResizeMode
        is_wide = self.model.columnCount() > _MOST_STRETCHED
        header.setSectionResizeMode(modes.Interactive if is_wide else modes.Stretch)
        if is_wide:
            self.table.resizeColumnsToContents()

    def _add(self) -> None:
        points = self._store.document.points
        middle = points.values.mean(axis=0) if len(points) else np.zeros(len(points.columns))
        self._store.revise("Add Point", points=points.joined(Dataset.of(middle)))
        self.table.setFocus()
        self.table.setCurrentIndex(self.model.index(len(points), 0))
        self.table.edit(self.table.currentIndex())

    def _selected_rows(self) -> np.ndarray:
        ranges = self.table.selectionModel().selection()
        spans = (ranges.at(place) for place in range(ranges.count()))
        rows = [np.arange(span.top(), span.bottom() + 1) for span in spans]
        return np.unique(np.concatenate(rows)) if rows else np.empty(0, dtype=np.intp)

    def _push_selection(self) -> None:
        if not self._syncing:
            self._store.select(self._selected_rows())

    def _pull_selection(self) -> None:
        chosen = self._store.selection
        self.remove.setEnabled(len(chosen) > 0)
        if not self.isVisible() or np.array_equal(chosen, self._selected_rows()):
            return
        runs = np.split(chosen, np.flatnonzero(np.diff(chosen) > 1) + 1) if len(chosen) else []
        selection, last = QItemSelection(), self.model.columnCount() - 1
        for run in runs if len(runs) <= _MOST_RANGES else ():
            selection.select(self.model.index(int(run[0]), 0), self.model.index(int(run[-1]), last))
        self._syncing = True
        instead = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.table.selectionModel().select(selection, instead)
        self._syncing = False
        if len(chosen):
            self.table.scrollTo(self.model.index(int(chosen[0]), 0))
