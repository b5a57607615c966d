"""The View and Help menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMessageBox

import marginlab
from marginlab.files.scene import steps
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.layers import LAYERS, Layer
from marginlab.gui.commands.registry import Menu
from marginlab.gui.dialogs.manual import ManualWindow
from marginlab.gui.panels.parameter_slider import step_current
from marginlab.gui.sidebar import Sidebar
from marginlab.gui.state.appearance import TEXT_SIZES, THEME_CHOICES, Appearance
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import Store
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.widgets.ink import Ink
from marginlab.notation import NOTATIONS

Standard = QKeySequence.StandardKey
_ZOOM = 1.4


def view_menu(
    menu: Menu, session: Session, canvas: Canvas, sidebar: Sidebar, appearance: Appearance
) -> None:
    store = session.store

    def toggle_scales() -> None:
        canvas.go_to(viewport.fitted(store.document)[0], not store.layout.equal_scales)

    def is_chosen(theme: str) -> bool:
        return appearance.choice == theme

    def is_written_in(notation: str) -> bool:
        return store.layout.notation == notation

    def is_size(size: int) -> bool:
        return appearance.text_size == size

    def slide(direction: int) -> None:
        step = store.document.step
        named = [name for name in step.controls if name in steps.sliders()] if step else []
        if appearance.presenting and named and store.layout.slider not in named:
            store.set_layout(slider=named[0])
        step_current(session, direction)

    menu.add("&Fit View", canvas.fit_view, "F", icon="fit", help="Bring every point into view")
    menu.add("Zoom &In", partial(canvas.zoom, 1 / _ZOOM), Standard.ZoomIn, "Ctrl+=")
    menu.add("Zoom &Out", partial(canvas.zoom, _ZOOM), Standard.ZoomOut)
    menu.add("&Equal Scales", toggle_scales, checked=lambda: store.layout.equal_scales)
    menu.separate()
    layers, themes = menu.submenu("&Layers"), menu.submenu("&Theme")
    for by_default in (True, False):
        for layer in sorted(LAYERS.values(), key=lambda layer: layer.title.casefold()):
            if layer.default == by_default:
                add_layer(layers, store, layer)
        layers.separate()
    for name, title in THEME_CHOICES.items():
        themes.add(title, partial(appearance.choose, name), checked=partial(is_chosen, name))
    notations = menu.submenu("&Notation")
    for name, notation in NOTATIONS.items():
        write_in = partial(store.set_layout, notation=name)
        notations.add(notation.title, write_in, checked=partial(is_written_in, name))
    sizes = menu.submenu("Text &Size")
    sizes.add("&Larger Text", partial(appearance.step_text_size, 1), "Ctrl+]")
    sizes.add("&Smaller Text", partial(appearance.step_text_size, -1), "Ctrl+[")
    sizes.separate()
    for size in TEXT_SIZES:
        sizes.add(
            f"{size}%", partial(appearance.set_text_size, size), checked=partial(is_size, size)
        )
    menu.add("&Point Table", sidebar.toggle_points, "T")
    menu.separate()
    menu.add("Current Slider &Down", partial(slide, -1), "[", ",")
    menu.add("Current Slider &Up", partial(slide, 1), "]", ".")
    menu.add("Fit &Again", session.runner.refit, "F5")
    menu.separate()
    keys, help = ("P", Standard.FullScreen, "F11"), "Full screen, with large type"
    toggle, presenting = appearance.toggle_presenting, lambda: appearance.presenting
    menu.add("P&resent", toggle, *keys, icon="present", help=help, checked=presenting)


def add_ink(menu: Menu, ink: Ink) -> None:
    pointer, pen = partial(ink.toggle, "pointer"), partial(ink.toggle, "pen")
    help = "A bright dot that follows the mouse, and edits nothing"
    menu.add(
        "Poi&nter", pointer, "Q", icon="pointer", help=help, checked=lambda: ink.mode == "pointer"
    )
    help = "Write over the window. The right button wipes it"
    menu.add("Pe&n", pen, "W", icon="pen", help=help, checked=lambda: ink.mode == "pen")
    menu.add("&Wipe the Pen's Marks", ink.wipe, "Shift+W", enabled=lambda: ink.strokes)


def add_layer(menu: Menu, store: Store, layer: Layer, title: str = "") -> None:
    """A command that switches a layer of the canvas."""
    menu.add(
        title or layer.title,
        lambda: store.set_layer(layer.name, not layer.is_on(store.layout)),
        enabled=lambda: (
            store.document.model.task in layer.tasks
            and not (layer.default and layer.needs.unmet(store.document))
        ),
        checked=lambda: layer.is_on(store.layout),
    )


def help_menu(menu: Menu, store: Store, toggle_shortcuts: Callable[[], None]) -> None:
    def show_manual() -> None:
        manual = menu.parent.findChild(ManualWindow) or ManualWindow(menu.parent, store)
        manual.setWindowState(manual.windowState() & ~Qt.WindowState.WindowMinimized)
        manual.show()
        manual.raise_()
        manual.activateWindow()

    def about() -> None:
        text = (
            f"<h3>Marginlab {marginlab.__version__}</h3>"
            "<p>Draw points and watch a kernel method's fit, margins and error bounds follow.</p>"
            "<p>Free software under the GNU General Public License, version 3 or later.</p>"
        )
        QMessageBox.about(menu.parent, "About Marginlab", text)

    menu.add("&Manual", show_manual, "Shift+F1")
    menu.add("&Shortcuts", toggle_shortcuts, "F1", "?", icon="help")
    menu.add("&About Marginlab", about).setMenuRole(QAction.MenuRole.AboutRole)
