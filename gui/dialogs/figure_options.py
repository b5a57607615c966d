"""Choosing what to export as a figure, and how it should look."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from marginlab.gui.figure.export import MOST_NUMBERED, Page, as_image
from marginlab.gui.state.session import Session
from marginlab.gui.still import USUAL_POINTS, FigureOptions, Still
from marginlab.gui.views.chart import ChartView
from marginlab.gui.widgets.basic import Chooser, check_box, column, describe, label, row

_PREVIEW = QSize(480, 360)
_THEMES = ("light", "Light", ""), ("dark", "Dark", "")


class FigureDialog(QDialog):
    """`export` is handed the maker of the page that the preview shows."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        views: Sequence[ChartView[Any]],
        export: Callable[[Callable[[], Page]], None],
    ) -> None:
        super().__init__(parent)
        self._session, self._views, self._export = session, list(views), export
        self.setWindowTitle("Export Figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._soon = QTimer(self, singleShot=True, interval=200)
        self._soon.timeout.connect(self._show_preview)
        self.subject = Chooser("Figure", "What to export", self._changed)
        self.subject.offer([("canvas", "Canvas", ""), *self._subjects()], "canvas")
        self.subject.setMinimumContentsLength(22)
        self.theme = Chooser("Theme", "The figure's colours", self._changed)
        self.theme.offer(_THEMES, "light")
        self.across, self.down = (QSpinBox(minimum=200, maximum=4000, singleStep=20) for _ in "xy")
        self.font_size = QDoubleSpinBox(minimum=4, maximum=36, decimals=1, suffix=" pt")
        (width, height), pixels = FigureOptions().size, "In pixels, at 96 to the inch"
        for field, name, help, value in (
            (self.across, "Width", pixels, width),
            (self.down, "Height", pixels, height),
            (self.font_size, "Font size", "Lines and markers grow with it", round(USUAL_POINTS)),
        ):
            describe(field, name, help)
            field.setValue(value)
            field.setKeyboardTracking(False)
            field.valueChanged.connect(self._changed)
        self.legend = check_box("Legend", "Say what the marks mean", self._changed)
        self.legend.setChecked(True)
        help = f"Number the points as the table does, if there are at most {MOST_NUMBERED}"
        self.numbers = check_box("Point numbers", help, self._changed)
        self.preview = label()
        self.preview.setFixedSize(_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        form = QFormLayout()
        form.addRow("Figure", self.subject)
        form.addRow("Size", row(self.across, label("×"), self.down, None))
        form.addRow("Font size", self.font_size)
        form.addRow("Theme", self.theme)
        form.addRow("", self.legend)
        form.addRow("", self.numbers)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(row(form, self.preview, spacing=16), buttons, margin=14))
        self._changed()

    def page(self) -> Page:
        options = FigureOptions(
            (self.across.value(), self.down.value()),
            self.font_size.value(),
            self.theme.key == "dark",
            self.legend.isChecked(),
            self.numbers.isChecked(),
        )
        still = Still(self._session, self._views, options)
        if self.subject.key == "canvas":
            return still.canvas()
        view, _, chart = self.subject.key.partition(" ")
        return still.view(self._views[int(view)], int(chart) if chart else None)

    def accept(self) -> None:
        page = self.page()
        super().accept()
        self._export(lambda: page)

    def _subjects(self) -> list[tuple[str, str, str]]:
        subjects = []
        for place, view in enumerate(self._views):
            subjects.append((str(place), view.title, ""))
            if (count := sum(not chart.isHidden() for chart in view.charts)) > 1:
                names = enumerate(view.chart_names[:count])
                subjects += [(f"{place} {at}", f"    {name}", "") for at, name in names]
        return subjects

    def _changed(self, *_: object) -> None:
        self._soon.start()

    def _show_preview(self) -> None:
        ratio = self.devicePixelRatioF()
        modes = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        picture = QPixmap.fromImage(as_image(self.page()).scaled(_PREVIEW * ratio, *modes))
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
