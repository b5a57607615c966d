"""Messages that float over a widget, so that nothing moves to make room for them."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from marginlab.gui.widgets.basic import button, column, holder, icon_button, label, row

_LINGER_MILLISECONDS = 8000
_MOST = 3


class Toasts(QFrame):
    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self._host = host
        self.cards: dict[str, QFrame] = {}
        self._stack = column()
        self.setLayout(self._stack)
        self.hide()

    def say(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        """With choices it stays until it is answered or closed."""
        self.dismiss(text)
        passing = [each for each, card in self.cards.items() if card.property("passing")]
        for old in passing[: max(0, len(passing) + 1 - _MOST)]:
            self.dismiss(old)

        def choose(action: Callable[[], object]) -> None:
            self.dismiss(text)
            action()

        buttons = [button(name, name, partial(choose, do)) for name, do in (choices or {}).items()]
        close = icon_button("close", "Dismiss this message", lambda: self.dismiss(text))
        close.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        words = label(text, wrap=True)
        layout = row(words, *buttons, close, margin=8, grow=words)
        card = self.cards[text] = holder(layout, "toast")
        card.setProperty("passing", not choices)
        card.setAccessibleName(text)
        self._stack.addWidget(card)
        card.show()
        if not choices:
            QTimer.singleShot(_LINGER_MILLISECONDS, card, lambda: self.dismiss(text))
        self._host.installEventFilter(self)
        self._place()

    def dismiss(self, text: str) -> None:
        if card := self.cards.pop(text, None):
            self._stack.removeWidget(card)
            card.hide()
            card.deleteLater()
            self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        self.setVisible(bool(self.cards))
        if self.cards:
            width = min(560, self._host.width() - 40)
            height = self._stack.totalHeightForWidth(width)
            self.setGeometry((self._host.width() - width) // 2, 44, width, height)
            self.raise_()
        else:
            self._host.removeEventFilter(self)
