"""The controls and read-outs beside the canvas."""

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QFrame

from marginlab.gui.state.pacer import Pacer
from marginlab.gui.state.session import Session


class Panel(QFrame):
    """It refreshes at each fit and at each of `signals`, but never while it is out of sight."""

    def __init__(self, session: Session, *signals: SignalInstance) -> None:
        super().__init__()
        self._session, self._store, self._runner = session, session.store, session.runner
        self._pacer = Pacer(session, self._refresh_if_visible, self)
        session.runner.fitted.connect(self._pacer.ask)
        for signal in signals:
            signal.connect(self._refresh_if_visible)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        raise NotImplementedError
