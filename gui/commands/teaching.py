"""The Teach and Lessons menus."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from marginlab import lessons
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.commands.exporting import ask_for_handout
from marginlab.gui.commands.registry import Menu
from marginlab.gui.commands.viewing import add_layer
from marginlab.gui.dialogs import prompts
from marginlab.gui.formats import menu_text
from marginlab.gui.state import edits
from marginlab.gui.state.course import Course
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import Store
from marginlab.gui.views.host import VIEW_GROUPS, VIEWS, ViewHost
from marginlab.gui.views.rademacher import RademacherView
from marginlab.gui.widgets.basic import refilled


def teach_menu(menu: Menu, store: Store, host: ViewHost) -> None:
    def flip(times: int) -> None:
        host.open(RademacherView.kind)
        if isinstance(view := host.view_of(RademacherView.kind), RademacherView):
            view.toss(times)

    def close() -> None:
        host.close_view(host.views[-1])

    shortcuts = {kind: [f"Ctrl+{place}"] for place, kind in enumerate(list(VIEWS)[:9], 1)}
    for title, group in VIEW_GROUPS.items():
        into = menu.submenu(title) if title else menu
        into.widget.setToolTipsVisible(True)
        for view in group:
            show, is_open = partial(host.open, view.kind), partial(host.view_of, view.kind)
            keys = shortcuts.get(view.kind, [])
            into.add(view.title, show, *keys, help=view.help, checked=is_open)
    menu.separate()
    menu.changing_submenu("&Add a View", host.list_additions)
    menu.add("Close the View", close, "Ctrl+0", enabled=lambda: host.views)
    menu.separate()
    menu.add("Flip the Coins", partial(flip, 1), "N")
    menu.add("Flip Them 100 Times", partial(flip, 100), "Shift+N")
    toggle_offset = partial(edits.toggle_offset, store)
    menu.add("Offset b", toggle_offset, "O", checked=lambda: store.document.model.offset)
    add_layer(menu, store, LAYERS["leave-one-out"], "Overlay Leave-One-Out Fits")


def lessons_menu(
    menu: Menu, session: Session, course: Course, write: Callable[[bool], None]
) -> None:
    """`write` opens the editor of steps, and with True adds one."""
    store = session.store

    def list_lessons(entries: Sequence[lessons.Entry], into: QMenu) -> None:
        for place, entry in enumerate(entries):
            title = menu_text(f"{place + 1}.  {entry.title}")
            into.addAction(title, partial(course.open, place, entries))

    def list_courses(into: QMenu) -> None:
        for old in into.findChildren(QMenu):
            old.deleteLater()
        found = {each: each.entries for each in lessons.courses()}
        found.setdefault(lessons.Course(course.entries[0].path.parent), tuple(course.entries))
        for each, entries in found.items():
            refilled(into.addMenu(menu_text(each.title)), partial(list_lessons, entries))
        into.addSeparator()
        last = menu_text(course.entries[course.place].title)
        into.addAction(f"Resume at “{last}”", course.resume).setEnabled(not course.active)

    def list_steps(into: QMenu) -> None:
        lesson = store.document.lesson
        for place, step in enumerate(lesson.steps if lesson else ()):
            title = menu_text(f"{place + 1}.  {step.title}")
            action = into.addAction(title, partial(course.go_to_step, place))
            action.setCheckable(True)
            action.setChecked(place == store.document.place)
        if lesson is None:
            into.addAction("This scene has no steps").setEnabled(False)

    def open_folder() -> None:
        start = session.preferences.text("folder")
        if folder := prompts.folder_to_open(menu.parent, "Open a Folder of Scenes", start):
            course.open_folder(folder)

    def in_course() -> bool:
        return course.active

    def in_lesson() -> bool:
        return course.active or store.document.lesson is not None

    menu.changing_submenu("&Go to Lesson", list_courses)
    menu.changing_submenu("Go to &Step", list_steps)
    help = "Reveal the answer, or go to the next step, or to the next lesson"
    menu.add("&Forward", course.forward, "PgDown", icon="next", help=help)
    menu.add("&Back", course.back, "PgUp", icon="previous", enabled=in_lesson)
    menu.add("&Next Lesson", partial(course.skip, 1), "Shift+PgDown")
    menu.add("&Previous Lesson", partial(course.skip, -1), "Shift+PgUp", enabled=in_course)
    menu.add("&Reset Lesson or Step", course.reset, "Home", icon="reset", enabled=in_lesson)
    menu.add("Back to &My Work", course.leave, enabled=in_course)
    menu.separate()
    help = "The scene as it stands becomes the next step of a lesson"
    menu.add("&Add Step", partial(write, True), "Ctrl+K", help=help)
    menu.add("&Edit Steps", partial(write, False), "Ctrl+Shift+K")
    menu.add("Export &Handout…", partial(ask_for_handout, menu.parent, session, course))
    menu.separate()
    menu.add("&Open a Folder of Scenes…", open_folder)
