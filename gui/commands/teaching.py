"""The Teach and Lessons menus."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from marginlab import lessons
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.commands.registry import Menu
from marginlab.gui.commands.viewing import add_layer
from marginlab.gui.dialogs import prompts
from marginlab.gui.formats import menu_text
from marginlab.gui.views import VIEWS
from marginlab.gui.views.rademacher import RademacherView

if TYPE_CHECKING:
    from marginlab.gui.window import Window


def teach_menu(menu: Menu, window: "Window") -> None:
    def is_open(name: str) -> bool:
        return window.store.layout.opened == name

    def flip(times: int) -> None:
        window.sidebar.open_view(RademacherView.name)
        if isinstance(view := window.sidebar.teaching, RademacherView):
            view.toss(times)

    def close() -> None:
        if view := window.sidebar.teaching:
            window.sidebar.close_view(view.name)

    menu.widget.setToolTipsVisible(True)
    for place, (name, view) in enumerate(VIEWS.items(), 1):
        menu.add(
            view.title,
            partial(window.sidebar.open_view, name),
            f"Ctrl+{place}",
            help=view.help,
            checked=partial(is_open, name),
        )
    menu.add("Close the View", close, "Ctrl+0", enabled=lambda: window.sidebar.teaching)
    menu.separate()
    menu.add("Flip the Coins", partial(flip, 1), "N")
    menu.add("Flip Them 100 Times", partial(flip, 100), "Shift+N")
    menu.add(
        "Offset b",
        window.model.offset.click,
        "O",
        checked=lambda: window.store.document.model.offset,
    )
    add_layer(menu, window, LAYERS["leave-one-out"], "Overlay Leave-One-Out Fits")


def lessons_menu(menu: Menu, window: "Window") -> None:
    course = window.course

    def list_lessons(into: QMenu) -> None:
        entries = lessons.lessons()
        for place, entry in enumerate(entries):
            title = menu_text(f"{place + 1}.  {entry.title}")
            into.addAction(title, partial(course.open, place, entries))

    def open_folder() -> None:
        start = window.preferences.text("folder")
        if folder := prompts.folder_to_open(window, "Open a Folder of Scenes", start):
            course.open_folder(folder)

    menu.changing_submenu("&Go to Lesson", list_lessons)
    menu.add("&Next Lesson", partial(course.step, 1), "PgDown", icon="next")
    menu.add(
        "&Previous Lesson",
        partial(course.step, -1),
        "PgUp",
        icon="previous",
        enabled=lambda: course.active,
    )
    menu.add("&Reset Lesson", course.reset, "Home", icon="reset", enabled=lambda: course.active)
    menu.add("&Back to My Work", course.leave, enabled=lambda: course.active)
    menu.separate()
    menu.add("Open a &Folder of Scenes…", open_folder)
