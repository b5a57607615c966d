"""Saving scenes, and exporting points, results and figures."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from marginlab import files
from marginlab.analysis import Analysis
from marginlab.files.writing import Cell, left_out, only_test_points, unwritten
from marginlab.gui.dialogs import prompts
from marginlab.gui.figure.export import Page, as_bytes, as_image
from marginlab.gui.panels.readings import completed
from marginlab.gui.state import edits
from marginlab.gui.state.session import Session
from marginlab.gui.state.workspace import Origin, Workspace
from marginlab.lessons import SUFFIX
from marginlab.report.data import point_table, results_json
from marginlab.report.in_sklearn import NoMatch, matching_call
from marginlab.report.script import python_script
from marginlab.report.text import results_text
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.wording import counted

_FIGURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
_RESULTS = {".txt": "Text", ".json": "JSON"}


def _titles(*suffixes: str) -> dict[str, str]:
    return {suffix: files.WRITERS[suffix].title for suffix in suffixes}


def _ending(what: str) -> str:
    return f" {what}".lower().replace(" ", "-")


class Saving:
    """Each command asks for a file, and says why if it could not be written."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._parent, self._session = parent, session
        self._store, self._runner = session.store, session.runner
        session.table_offered.connect(self._export_table)
        session.figure_offered.connect(self._export_chart)

    def save(self, workspace: Workspace | None = None, *, rename: bool = False) -> bool:
        self._store.finish_gesture()
        workspace = workspace or self._store.workspace
        if not rename and workspace.origin.has_changed_on_disk():
            answer = prompts.about_changed_file(self._parent, workspace.name)
            if answer == "cancel":
                return False
            rename = answer == "rename"
        path = None if rename else workspace.origin.path
        path = path or self._ask("Save Scene", _titles(SUFFIX), workspace, "")
        scene = workspace.scene
        if not path or not self._attempt(
            lambda: files.write_text(path, files.scene_to_text(scene))
        ):
            return False
        self._store.mark_saved(workspace, Origin(scene.document, path, path.name))
        self._session.preferences.remember_file(path)
        return True

    def may_close(self, *workspaces: Workspace) -> bool:
        """Whether the workspaces may go: each is saved, or the user has given it up."""
        self._store.finish_gesture()
        left = [each for each in workspaces if each.unsaved]
        while left:
            workspace = left.pop(0)
            others = [each.name for each in left]
            answer = prompts.about_unsaved(self._parent, workspace.name, others)
            if answer == "discard all":
                break
            if answer == "cancel" or (answer == "save" and not self.save(workspace)):
                return False
        return True

    def export_points(self) -> None:
        kinds = _titles(*(suffix for suffix in files.WRITERS if suffix != SUFFIX))
        scene = self._store.workspace.scene

        def write(path: Path) -> None:
            files.save(scene, path)
            if loss := left_out(scene, path):
                self._session.notice.emit(f"{loss} File > Export Test Points writes those.")
            if loss := unwritten(scene, path):
                self._session.notice.emit(loss)

        self._export("Points", kinds, "-points", write)

    def export_test_points(self) -> None:
        kinds = _titles(*(suffix for suffix in files.WRITERS if suffix != SUFFIX))
        write = partial(files.save, only_test_points(self._store.workspace.scene))
        self._export("Test Points", kinds, "-test", write)

    @property
    def has_test_points(self) -> bool:
        return len(self._store.document.test) > 0

    def export_point_table(self) -> None:
        if analysis := self._analysis():

            def write(path: Path) -> None:
                files.save_table(path, *point_table(analysis))

            self._export("Per-Point Table", _titles(".csv", ".tsv"), "-table", write)

    def export_results(self) -> None:
        if analysis := self._analysis():
            chain, taught = self._chain(), self._store.document.taught_bounds

            def write(path: Path) -> None:
                as_text = path.suffix.lower() != ".json"
                text = (
                    results_text(analysis, chain, taught)
                    if as_text
                    else results_json(analysis, chain, 2)
                )
                files.write_text(path, text.rstrip("\n") + "\n")

            self._export("Results", _RESULTS, "-results", write)

    def export_figure(self, page: Callable[[], Page]) -> None:
        def write(path: Path) -> None:
            files.write_bytes(path, as_bytes(page(), path.suffix))

        self._export("Figure", _FIGURES, "", write)

    def copy_figure(self, page: Callable[[], Page]) -> None:
        QGuiApplication.clipboard().setImage(as_image(page()))
        self._session.done.emit("Copied the figure.")

    def copy_points(self) -> None:
        document = edits.selected(self._store)
        self._copy(files.points_text(document, "\t"), counted(len(document.points), "point"))

    def copy_results(self) -> None:
        if analysis := self._analysis():
            self._copy(
                results_text(analysis, self._chain(), self._store.document.taught_bounds),
                "the results",
            )

    def copy_python(self) -> None:
        if analysis := self._analysis():
            self._copy(python_script(analysis), "a Python script that reproduces the fit")

    def copy_sklearn(self) -> None:
        if analysis := self._analysis():
            try:
                self._copy(matching_call(analysis.fit).script, "the matching scikit-learn call")
            except NoMatch as reason:
                self._session.notice.emit(str(reason))

    def _export_table(self, what: str, table: tuple[list[str], list[list[Cell]]]) -> None:
        kinds = _titles(".csv", ".tsv")
        self._export(what, kinds, _ending(what), lambda path: files.save_table(path, *table))

    def _export_chart(self, what: str, page: Page) -> None:
        def write(path: Path) -> None:
            files.write_bytes(path, as_bytes(page, path.suffix))

        self._export(what, _FIGURES, _ending(what), write)

    def _analysis(self) -> Analysis | None:
        if self._runner.current and (analysis := self._runner.analysis):
            return completed(analysis, self._runner.extras)
        reason = self._runner.failure or "The fit is not ready yet. Try again when it is."
        self._session.notice.emit(reason)
        return None

    def _chain(self) -> Chain | None:
        """For the unit ball, as the command line gives it."""
        extras = self._runner.extras
        if not extras or not extras.complexities:
            return None
        return extras.complexities[0].plain.times(1 / (self._store.document.bounds.norm_bound or 1))

    def _copy(self, text: str, what: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._session.done.emit(f"Copied {what}.")

    def _export(
        self, what: str, kinds: Mapping[str, str], ending: str, write: Callable[[Path], None]
    ) -> None:
        path = self._ask(f"Export {what}", kinds, self._store.workspace, ending)
        if path and self._attempt(lambda: write(path)):
            self._session.preferences.put("folder", str(path.parent))
            self._session.done.emit(f"Exported {path.name}.")

    def _ask(self, title: str, kinds: Mapping[str, str], work: Workspace, end: str) -> Path | None:
        last, own = Path(self._session.preferences.text("folder")), work.origin.path
        stem = (own.parent if own else last) / (Path(work.name).stem + end)
        return prompts.file_to_save(self._parent, title, stem, kinds)

    def _attempt(self, write: Callable[[], None]) -> bool:
        try:
            write()
        except files.FileError as error:
            prompts.warn(self._parent, str(error), "Your work is still here. Try another place.")
            return False
        return True
