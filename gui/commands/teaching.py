"""The Teach and Lessons menus."""

from functools import partial

from PySide6.QtWidgets import QMenu

from marginlab import lessons
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.commands.registry import Menu
from marginlab.gui.commands.viewing import add_layer
from marginlab.gui.dialogs import prompts
from marginlab.gui.formats import menu_text
from marginlab.gui.state import edits
from marginlab.gui.state.course import Course
from marginlab.gui.state.preferences import Preferences
from marginlab.gui.state.store import Store
from marginlab.gui.views.host import VIEWS, ViewHost
from marginlab.gui.views.rademacher import RademacherView


def teach_menu(menu: Menu, store: Store, host: ViewHost) -> None:
    def flip(times: int) -> None:
        host.open(RademacherView.kind)
        if isinstance(view := host.view_of(RademacherView.kind), RademacherView):
            view.toss(times)

    def close() -> None:
        host.close_view(host.views[-1])

    menu.widget.setToolTipsVisible(True)
    for place, (kind, view) in enumerate(VIEWS.items(), 1):
        show, is_open = partial(host.open, kind), partial(host.view_of, kind)
        keys = [f"Ctrl+{place}"] if place < 10 else []
        menu.add(view.title, show, *keys, help=view.help, checked=is_open)
    menu.changing_submenu("&Add a View", host.list_additions)
    menu.add("Close the View", close, "Ctrl+0", enabled=lambda: host.views)
    menu.separate()
    menu.add("Flip the Coins", partial(flip, 1), "N")
    menu.add("Flip Them 100 Times", partial(flip, 100), "Shift+N")
    toggle_offset = partial(edits.toggle_offset, store)
    menu.add("Offset b", toggle_offset, "O", checked=lambda: store.document.model.offset)
    add_layer(menu, store, LAYERS["leave-one-out"], "Overlay Leave-One-Out Fits")


def lessons_menu(menu: Menu, course: Course, preferences: Preferences) -> None:
    def list_lessons(into: QMenu) -> None:
        entries = lessons.lessons()
        for place, entry in enumerate(entries):
            title = menu_text(f"{place + 1}.  {entry.title}")
            into.addAction(title, partial(course.open, place, entries))

    def open_folder() -> None:
        start = preferences.text("folder")
        if folder := prompts.folder_to_open(menu.parent, "Open a Folder of Scenes", start):
            course.open_folder(folder)

    def in_lesson() -> bool:
        return course.active

    forward, back = partial(course.step, 1), partial(course.step, -1)
    menu.changing_submenu("&Go to Lesson", list_lessons)
    menu.add("&Next Lesson", forward, "PgDown", icon="next")
    menu.add("&Previous Lesson", back, "PgUp", icon="previous", enabled=in_lesson)
    menu.add("&Reset Lesson", course.reset, "Home", icon="reset", enabled=in_lesson)
    menu.add("&Back to My Work", course.leave, enabled=in_lesson)
    menu.separate()
    menu.add("Open a &Folder of Scenes…", open_folder)
