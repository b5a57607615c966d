"""Hearing those events of a widget for which Qt has no handler of their own."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget


class Listener(QObject):
    """Calls `handle` with each event of one type. If that returns True, the widget never sees it.

    It stands in for overriding `event` or `viewportEvent`. Every other handler would run inside
    such an override, where PySide can crash on an exception instead of reporting it.
    """

    def __init__(self, widget: QWidget, kind: QEvent.Type, handle: Callable[[Any], object]) -> None:
        super().__init__(widget)
        self._kind, self._handle = kind, handle
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == self._kind and self._handle(event) is True
