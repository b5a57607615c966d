"""Bringing scenes and points into the window. A failure leaves the current work alone."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from marginlab import files
from marginlab.document import Document, Scene
from marginlab.files import Precedent
from marginlab.gui.commands.saving import Saving
from marginlab.gui.dialogs import prompts
from marginlab.gui.dialogs.importing import ImportDialog
from marginlab.gui.formats import menu_text
from marginlab.gui.state import edits
from marginlab.gui.state.course import Course
from marginlab.gui.state.job_queue import CANCELLED, Request
from marginlab.gui.state.recovery import AbandonedCopy, Recovery, newest_abandoned
from marginlab.gui.state.session import Session
from marginlab.gui.state.workspace import Origin
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.widgets.toast import Toasts
from marginlab.import_jobs import Imported, ImportRequest, TableQuestion, read
from marginlab.lessons import Entry
from marginlab.solvers.kernels import SIGMA
from marginlab.wording import counted
from marginlab.worker import Job

_PACKED = (".gz", ".bz2", ".xz", ".zip")
_CHOOSE = " If names look wrong, use File > Open and Choose Columns."
_STANDARDISE = "The inputs have very different scales, so distances mostly measure one of them."


class Opening:
    """Reads in a worker, and asks about unsaved work before anything replaces it."""

    def __init__(
        self,
        session: Session,
        saving: Saving,
        course: Course,
        recovery: Recovery,
        canvas: Canvas,
        toasts: Toasts,
    ) -> None:
        self._session, self._store, self.preferences = session, session.store, session.preferences
        self._saving, self._course, self._recovery = saving, course, recovery
        self._canvas, self._toasts, self._parent = canvas, toasts, canvas.window()
        self._offered: list[AbandonedCopy] = []  # their locks keep them from being offered again
        self._last_import: tuple[Imported, Origin] | None = None
        self._store.replaced.connect(lambda: toasts.dismiss(_STANDARDISE))
        self._store.changed.connect(self._withdraw_stale_advice)

    def new(self) -> None:
        model = self._store.document.model
        scene = Scene(Document(model=replace(model, standardize=False).with_value(SIGMA, None)))
        self._replace("New", scene, Origin(scene.document))

    def example(self, entry: Entry) -> None:
        scene = entry.scene()
        self._replace("Open Example", scene, Origin(scene.document, None, entry.title))

    def choose(self, *, ask: bool = False, as_test: bool = False) -> None:
        """Asks for a file. With `ask`, the dialog of columns comes even if they are obvious."""
        if path := self.ask_for_file("Open Test Points" if as_test else "Open"):
            trained = self._store.document if as_test else None
            self.start(ImportRequest(path, trained, ask, self.precedent() if as_test else None))

    def ask_for_file(self, title: str) -> Path | None:
        ends = [end for each in files.FORMATS for end in each.extensions]
        patterns = " ".join(f"*{end}" for end in dict.fromkeys([*ends, *_PACKED]))
        return prompts.file_to_open(self._parent, title, self.preferences.text("folder"), patterns)

    def open(self, path: Path) -> None:
        if path.is_dir():
            self._course.open_folder(path)
        else:
            self.start(ImportRequest(path.absolute()))

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, data: QMimeData | None) -> None:
        """What was pasted or dropped."""
        paths = [url.toLocalFile() for url in data.urls() if url.isLocalFile()] if data else []
        if paths:
            self.open(Path(paths[0]))
            if len(paths) > 1:
                self._session.notice.emit("One file can be open at a time, so the first was taken.")
        elif data and data.text().strip():
            self.start(ImportRequest(data.text(), replaced=self._store.document))
        else:
            self._session.notice.emit("There is no table to paste. Copy some cells or text first.")

    def start(self, request: ImportRequest) -> None:
        job = Job(read, (request,), may_refuse=True)
        done, failed = partial(self._received, request), partial(self._refused, request)
        self._session.io_queue.submit(Request("open", "Reading", job, done, failed))

    def offer_recovery(self) -> None:
        """Offers the newest copy that a killed window left. Each answer brings the next."""
        if abandoned := newest_abandoned(self._recovery.folder):
            self._offered.append(abandoned)
            when = f"{abandoned.written:%d %B, %H:%M}"
            text = f"There is unsaved work on “{abandoned.name}” from {when}."
            restore, discard = partial(self._restore, abandoned), partial(self._discard, abandoned)
            self._toasts.say(text, {"Restore": restore, "Discard": discard})

    def release_recovery(self) -> None:
        """An offer that went unanswered is made again at the next start."""
        for abandoned in self._offered:
            abandoned.lock.unlock()

    def _restore(self, abandoned: AbandonedCopy) -> None:
        try:
            scene = Entry(abandoned.path).scene()
        except files.FileError as error:
            what = f"The work in {abandoned.path} could not be restored."
            prompts.warn(self._parent, what, str(error))
        else:
            if self._replace("Restore Work", scene, Origin(None, None, abandoned.name)):
                self._recovery.adopt(abandoned)
            else:
                abandoned.lock.unlock()
        self.offer_recovery()

    def _discard(self, abandoned: AbandonedCopy) -> None:
        abandoned.discard()
        self.offer_recovery()

    def _refused(self, request: ImportRequest, reason: str) -> None:
        if reason != CANCELLED:
            prompts.warn(self._parent, f"Could not open {request.name}.", reason)

    def _received(self, request: ImportRequest, content: Scene | Imported | TableQuestion) -> None:
        if isinstance(content, TableQuestion):
            dialog = ImportDialog(self._parent, self._session, request, content)
            dialog.imported.connect(partial(self._received, request))
            dialog.open()
            return
        scene = content if isinstance(content, Scene) else Scene(content.document)
        if request.trained is not None:
            self._take_test_points(request, request.trained, content)
        elif isinstance(request.source, Path):
            own_file = request.source if content is scene else None  # data is never saved over
            origin = Origin(scene.document, own_file, request.name)
            if not self._replace(f"Open {menu_text(request.name)}", scene, origin):
                return
            self.preferences.remember_file(request.source)
        else:
            self._paste_points(scene.document)
        if isinstance(content, Imported):
            if request.trained is None:
                self._last_import = content, self._store.workspace.origin
            for remark in content.remarks:
                self._session.notice.emit(remark.text + _CHOOSE * bool(remark.about))
            self._remark_on(content.document, is_test=request.trained is not None)

    def _take_test_points(
        self, request: ImportRequest, trained: Document, content: Scene | Imported
    ) -> None:
        test, notice = content.document, self._session.notice.emit
        try:
            if isinstance(content, Scene):
                test = files.scene_as_test(content, trained, lambda remark: notice(remark.text))
        except files.FileError as error:
            self._refused(request, str(error))
        else:
            self._store.revise("Open Test Points", test=test.points)

    def precedent(self) -> Precedent | None:
        """How the points on show were read, if they are those of the last import."""
        if self._last_import is None:
            return None
        imported, origin = self._last_import
        is_same = imported.document.points == self._store.document.points
        return imported.precedent if is_same or origin is self._store.workspace.origin else None

    def _replace(self, step: str, scene: Scene, origin: Origin) -> bool:
        if not self._saving.may_close(self._store.own):
            return False
        self._course.leave()
        self._store.load(step, scene, origin)
        return True

    def _paste_points(self, pasted: Document) -> None:
        old = self._store.document
        model = (
            old.model.with_value(SIGMA, None)
            if old.model.task == pasted.model.task
            else pasted.model
        )
        pasted = replace(pasted, model=model, title=old.title, note=old.note, started_over=True)
        self._store.edit("Paste", pasted)
        self._store.set_layout(cuts={})
        self._canvas.fit_view()

    def _remark_on(self, data: Document, *, is_test: bool) -> None:
        if data.skipped_rows:
            rows = counted(data.skipped_rows, "row")
            self._session.notice.emit(f"Skipped {rows} with a missing value.")
        if not is_test and edits.needs_standardising(self._store.document):
            standardise = partial(edits.standardise, self._store, True)
            self._toasts.say(_STANDARDISE, {"Standardise": standardise})

    def _withdraw_stale_advice(self) -> None:
        is_offered = _STANDARDISE in self._toasts.cards
        if is_offered and not edits.needs_standardising(self._store.document):
            self._toasts.dismiss(_STANDARDISE)
