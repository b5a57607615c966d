"""The File menu."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from marginlab import lessons
from marginlab.gui.commands.exporting import ask_for_figure
from marginlab.gui.commands.opening import Opening
from marginlab.gui.commands.predicting import Predicting
from marginlab.gui.commands.registry import Menu
from marginlab.gui.commands.saving import Saving
from marginlab.gui.formats import menu_text
from marginlab.gui.state.session import Session
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.views.host import ViewHost

Standard = QKeySequence.StandardKey


def file_menu(
    menu: Menu, session: Session, opening: Opening, saving: Saving, canvas: Canvas, host: ViewHost
) -> None:
    def list_recent(into: QMenu) -> None:
        for path in opening.preferences.recent_files():
            title = menu_text(f"{path.name}  —  {path.parent}", 90)
            into.addAction(title, partial(opening.open, path))
        if into.isEmpty():
            into.addAction("No recent files").setEnabled(False)
        else:
            into.addSeparator()
            into.addAction("Clear This List", lambda: opening.preferences.set_recent_files([]))

    def list_examples(into: QMenu) -> None:
        for entry in lessons.examples():
            into.addAction(menu_text(entry.title), partial(opening.example, entry))

    def list_data_sets(into: QMenu) -> None:
        for entry in lessons.data_sets().values():
            into.addAction(menu_text(entry.title), partial(opening.example, entry))

    menu.add("&New", opening.new, Standard.New, icon="new")
    menu.add("&Open…", opening.choose, Standard.Open, icon="open", help="A scene, or a data file")
    menu.changing_submenu("Open &Recent", list_recent)
    menu.changing_submenu("Open E&xample", list_examples)
    menu.changing_submenu("Open Rea&l Data", list_data_sets)
    menu.add("Open and &Choose Columns…", partial(opening.choose, ask=True), "Ctrl+Shift+O")
    menu.add("Open &Test Points…", partial(opening.choose, as_test=True))
    predicting = Predicting(session, opening, canvas)
    predicting.changed.connect(menu.commands.refresh)
    help = "Points with no labels, shown as the fit predicts them"
    menu.add("Open Points to Pre&dict…", predicting.choose, help=help)
    menu.add("Re&move Predicted Points", predicting.remove, enabled=lambda: predicting.has_points)
    menu.separate()
    menu.add("&Save", saving.save, Standard.Save, icon="save")
    menu.add("Save &As…", partial(saving.save, rename=True), "Ctrl+Shift+S")
    menu.separate()
    export, export_views = (partial(saving.export_figure, each.page) for each in (canvas, host))
    help = "The canvas as PNG, SVG or PDF"
    menu.add("&Export Figure…", export, "Ctrl+E", icon="export", help=help)
    menu.add("Export Teaching &View…", export_views, "Ctrl+Shift+E", enabled=lambda: host.views)
    with_options = partial(ask_for_figure, menu.parent, session, host, saving)
    help = "The canvas, a view or one chart, at a size and in a theme of your choice"
    menu.add("Export Figure &with Options…", with_options, "Ctrl+Alt+E", help=help)
    menu.add("Export &Points…", saving.export_points)
    menu.add(
        "Export Test Po&ints…", saving.export_test_points, enabled=lambda: saving.has_test_points
    )
    menu.add("Export Per-Point Ta&ble…", saving.export_point_table)
    help = "The rows of the points to predict, with f and the prediction"
    menu.add(
        "Export Predictions…", predicting.export, help=help, enabled=lambda: predicting.has_points
    )
    menu.add("Export Res&ults…", saving.export_results)
    menu.separate()
    menu.add("&Quit", menu.parent.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
