"""During a drag, what stands beside the canvas skips frames, so that the canvas need not."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from marginlab.gui.state.session import Session

_MILLISECONDS = 40


class Pacer(QTimer):
    """Draws at most 25 times a second while things move, and always once more at the end."""

    def __init__(self, session: Session, draw: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=_MILLISECONDS)
        self._session, self._draw, self._is_due = session, draw, False
        self.timeout.connect(self._catch_up)

    def ask(self) -> None:
        is_moving = self._session.store.gesture and not self._session.runner.settled
        if is_moving and self.isActive():
            self._is_due = True
        else:
            self.draw_now()

    def draw_now(self) -> None:
        self._is_due = False
        if self._session.store.gesture:
            self.start()
        self._draw()

    def _catch_up(self) -> None:
        if self._is_due:
            self.draw_now()
