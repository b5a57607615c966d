"""Saving scenes, and exporting points, results and figures."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from marginlab import files
from marginlab.analysis import Analysis
from marginlab.files.errors import counted
from marginlab.gui.dialogs import prompts
from marginlab.gui.figure.export import Page, as_bytes, as_image
from marginlab.gui.state import edits
from marginlab.gui.state.session import Session
from marginlab.gui.state.workspace import Origin, Workspace
from marginlab.lessons import SUFFIX
from marginlab.report.data import point_table, results_json
from marginlab.report.script import python_script
from marginlab.report.text import results_text
from marginlab.solvers.bounds.rademacher import Chain

_FIGURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
_RESULTS = {".txt": "Text", ".json": "JSON"}


def _titles(*suffixes: str) -> dict[str, str]:
    return {suffix: files.WRITERS[suffix].title for suffix in suffixes}


class Saving:
    """Each command asks for a file, and says why if it could not be written."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._parent, self._session = parent, session
        self._store, self._runner, self._preferences = (
            session.store,
            session.runner,
            session.preferences,
        )

    def save(self, workspace: Workspace | None = None, *, rename: bool = False) -> bool:
        self._store.finish_gesture()
        workspace = workspace or self._store.workspace
        path = None if rename else workspace.origin.path
        path = path or self._ask("Save Scene", _titles(SUFFIX), workspace=workspace)
        scene = workspace.scene
        if not path or not self._attempt(
            lambda: files.write_text(path, files.scene_to_text(scene))
        ):
            return False
        self._store.mark_saved(workspace, Origin(scene.document, path, path.name))
        self._preferences.remember_file(path)
        return True

    def may_close(self, workspace: Workspace) -> bool:
        """Whether the workspace may go: it is saved, or the user has given it up."""
        self._store.finish_gesture()
        if not workspace.unsaved:
            return True
        answer = prompts.about_unsaved(self._parent, workspace.origin.name)
        return self.save(workspace) if answer == "save" else answer == "discard"

    def export_points(self) -> None:
        kinds = _titles(*(suffix for suffix in files.WRITERS if suffix != SUFFIX))
        self._export(
            "Points", kinds, "-points", lambda path: files.save(self._store.workspace.scene, path)
        )

    def export_point_table(self) -> None:
        if analysis := self._analysis():
            kinds = _titles(".csv", ".tsv")
            self._export(
                "Per-Point Table",
                kinds,
                "-table",
                lambda path: files.save_table(path, *point_table(analysis)),
            )

    def export_results(self) -> None:
        if analysis := self._analysis():
            chain = self._chain()

            def write(path: Path) -> None:
                as_json = path.suffix.lower() == ".json"
                text = (
                    results_json(analysis, chain, 2) if as_json else results_text(analysis, chain)
                )
                files.write_text(path, text.rstrip("\n") + "\n")

            self._export("Results", _RESULTS, "-results", write)

    def export_figure(self, page: Page) -> None:
        self._export(
            "Figure",
            _FIGURES,
            "",
            lambda path: files.write_bytes(path, as_bytes(page, path.suffix)),
        )

    def copy_figure(self, page: Page) -> None:
        QGuiApplication.clipboard().setImage(as_image(page))
        self._session.done.emit("Copied the figure.")

    def copy_points(self) -> None:
        document = edits.selected(self._store)
        self._copy(files.points_text(document, "\t"), counted(len(document.points), "point"))

    def copy_results(self) -> None:
        if analysis := self._analysis():
            self._copy(results_text(analysis, self._chain()), "the results")

    def copy_python(self) -> None:
        if analysis := self._analysis():
            self._copy(python_script(analysis), "a Python script that reproduces the fit")

    def _analysis(self) -> Analysis | None:
        if self._runner.current:
            return self._runner.analysis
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
        path = self._ask(f"Export {what}", kinds, ending)
        if path and self._attempt(lambda: write(path)):
            self._preferences.put("folder", str(path.parent))
            self._session.done.emit(f"Exported {path.name}.")

    def _ask(
        self,
        title: str,
        kinds: Mapping[str, str],
        ending: str = "",
        workspace: Workspace | None = None,
    ) -> Path | None:
        origin = (workspace or self._store.workspace).origin
        folder = origin.path.parent if origin.path else Path(self._preferences.text("folder"))
        return prompts.file_to_save(
            self._parent, title, folder / (Path(origin.name).stem + ending), kinds
        )

    def _attempt(self, write: Callable[[], None]) -> bool:
        try:
            write()
        except files.FileError as error:
            prompts.warn(self._parent, str(error), "Your work is still here. Try another place.")
            return False
        return True
