"""The application around the window: its style, its last line of defence, and its signals."""

import gc
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from marginlab import lessons
from marginlab.document import Scene
from marginlab.gui.state.workspace import Origin
from marginlab.gui.theme import icon
from marginlab.gui.window import Window
from marginlab.worker import Worker

_WAKE_MILLISECONDS = 250


class Application(QApplication):
    """macOS does not pass a file from Finder or the Dock as an argument, but sends an event."""

    file_sent = Signal(Path)

    def __init__(self) -> None:
        # macOS sends the arguments too, the script among them. Qt drops those that it knows of.
        words = [word for word in sys.orig_argv[1:] if not word.startswith("-")]
        super().__init__(["marginlab", *words, *(str(Path(word).absolute()) for word in words)])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            path = Path(event.file())
            QTimer.singleShot(0, self, lambda: self.file_sent.emit(path))  # once there is a window
            return True
        return super().event(event)


def prepare(app: QApplication) -> None:
    app.setApplicationName("Marginlab")
    app.setStyle("Fusion")  # the one style that follows a palette on every platform
    # On macOS, Tab would otherwise stop only at fields and lists.
    app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
    app.setWindowIcon(icon("marginlab", sizes=(32, 64, 256)))


def open_window(
    fitter: Worker, source: Path | Scene | None = None, seeds: Iterator[int] | None = None
) -> Window:
    """`seeds` stand in for the random ones, where the same samples are wanted every time."""
    window = Window(fitter)
    if seeds:
        window.store.seen.seeds = seeds
    if isinstance(source, Scene):
        _begin_with(window, source, "From Python")
    elif source is None:
        # The example's settings were tuned on its own sample, so only a new one has a guarantee.
        scene = lessons.opening_scene()
        plain = replace(scene.layout, layers={"bayes": False})  # the first picture has one boundary
        scene = Scene(window.store.seen.resample(scene.document), plain)
        _begin_with(window, scene, scene.document.title)
    elif not source.exists() and (built_in := lessons.data_set_called(source)):
        _begin_with(window, built_in.scene(), built_in.title)
    else:
        window.opening.open(source)
    window.show()
    window.opening.offer_recovery()
    return window


def _begin_with(window: Window, scene: Scene, name: str) -> None:
    window.store.load("Open", scene, Origin(scene.document, None, name))
    window.store.own.history.clear()
    window.commands.refresh()


class HandOver(QObject):
    """Gives the scene to a caller as the window closes. One that is taken needs no saving."""

    def __init__(self, window: Window, give_back: Callable[[Scene], bool]) -> None:
        super().__init__(window)
        self._store, self._give_back = window.store, give_back
        window.installEventFilter(self)
        window.session.notice.emit("Close this window to give its points to Python.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:
            self._store.finish_gesture()
            workspace = self._store.workspace
            if self._give_back(workspace.scene) and not workspace.origin.path:
                self._store.mark_saved(workspace, Origin(workspace.document, name="From Python"))
        return False


def _open_sent_file(window: Window, path: Path) -> None:
    if QApplication.activeModalWidget():
        window.session.notice.emit(f"Close the dialog first, and then open {path.name} again.")
    else:
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.opening.open(path)


def run(
    fitter: Worker, source: Path | Scene | None, give_back: Callable[[Scene], bool] | None = None
) -> int:
    app = QApplication.instance() or Application()
    assert isinstance(app, QApplication)
    prepare(app)
    window = open_window(fitter, source)
    if give_back:
        HandOver(window, give_back)
    if isinstance(app, Application):
        app.file_sent.connect(partial(_open_sent_file, window))
    gc.freeze()  # all this lives to the end, and searching it for garbage would stall a drag

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        text = "".join(traceback.format_exception(error))
        QTimer.singleShot(0, window, lambda: window.report_fault(text))  # it may be mid-paint

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: app.exit(128 + received))
    wake = QTimer(app, interval=_WAKE_MILLISECONDS)  # Python sees a signal only while it runs
    wake.timeout.connect(lambda: None)
    wake.start()
    try:
        return app.exec()
    finally:
        window.shut_down(keep_work=True)
