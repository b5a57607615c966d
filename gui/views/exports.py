"""Buttons that export a view's own table, and its first chart."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QPushButton

from marginlab.gui.figure.export import Page, Placed
from marginlab.gui.theme import LIGHT
from marginlab.gui.views.chart import ChartView
from marginlab.gui.widgets.basic import button

_PAGE = QRect(0, 0, 640, 520)


def export_buttons(
    view: ChartView[Any], name: Callable[[], str], table: Callable[[], object]
) -> tuple[QPushButton, QPushButton]:
    """`name` says what is exported, and `table` gives its header and rows."""

    def offer_table() -> None:
        view.session.table_offered.emit(name(), table())

    def offer_figure() -> None:
        with view.store.posing(LIGHT, None):
            figure = view.current_figures()[0]
        view.refresh()
        view.session.figure_offered.emit(name(), Page([Placed(figure, _PAGE)], LIGHT))

    return (
        button("Export CSV…", "Save the numbers of the first chart as a table", offer_table),
        button("Export figure…", "Save the first chart as PNG, SVG or PDF", offer_figure),
    )
