"""One page of the manual at a time, in the window's theme."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from marginlab import manual
from marginlab.gui.state.store import Store
from marginlab.gui.theme import Theme, translucent

_Resource = QTextDocument.ResourceType
_MARGIN = 24


class PageView(QTextBrowser):
    def __init__(self, pages: Sequence[manual.Page], store: Store) -> None:
        super().__init__(openLinks=False)
        self._pages, self._store = {page.name: page for page in pages}, store
        self._words: Sequence[str] = ()
        self._pictures: dict[str, QImage] = {}
        self.setAccessibleName("The page")
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self._follow)
        self.textChanged.connect(self._mark_words)
        store.theme_changed.connect(self._take_theme)
        self._take_theme()

    def mark(self, words: Sequence[str]) -> None:
        """Lights these up, on this page and on those that follow."""
        self._words = words
        self._mark_words()

    def show_first_mark(self) -> None:
        """Scrolls on from a heading, if no marked word is in sight below it."""
        top = self.cursorForPosition(QPoint(_MARGIN, 4)).block().position()
        marked = self.extraSelections()
        if below := [each.cursor for each in marked if each.cursor.position() >= top]:
            place = self.cursorRect(min(below, key=lambda cursor: cursor.position()))
            if place.bottom() > self.viewport().height():
                bar = self.verticalScrollBar()
                bar.setValue(bar.value() + place.top() - self.viewport().height() // 3)

    def doSetSource(self, name: QUrl | str, type: _Resource = _Resource.UnknownResource) -> None:
        super().doSetSource(name, _Resource.HtmlResource)  # Qt's own Markdown has no anchors

    def loadResource(self, type: int, name: QUrl | str) -> object:
        path = QUrl(name).path()
        if type != _Resource.ImageResource.value:
            return self._pages[path].html
        if path not in self._pictures:
            self._pictures[path] = QImage(manual.FOLDER / path)
        return self._fitted(self._pictures[path])

    def resizeEvent(self, event: QResizeEvent) -> None:
        for path, picture in self._pictures.items():
            self.document().addResource(_Resource.ImageResource, QUrl(path), self._fitted(picture))
        super().resizeEvent(event)

    def _fitted(self, picture: QImage) -> QImage:
        """Qt would scale it coarsely."""
        ratio, room = self.devicePixelRatioF(), self.viewport().width() - 2 * _MARGIN - 2
        width = round(min(room, picture.width()) * ratio)
        fitted = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(ratio)
        return fitted

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif (target := self.source().resolved(link)).path() in self._pages:
            self.setSource(target)

    def _mark_words(self) -> None:
        marks, colour = [], QColor(translucent(self._store.theme.negative, 0.4))
        for word in self._words:
            cursor = self.document().find(word)
            while not cursor.isNull():
                marks.append(mark := QTextEdit.ExtraSelection())
                mark.cursor = cursor
                mark.format.setBackground(colour)
                cursor = self.document().find(word, cursor)
        self.setExtraSelections(marks)

    def _take_theme(self) -> None:
        theme, place = self._store.theme, self.verticalScrollBar().value()
        self.setStyleSheet(f"PageView {{ background: {theme.paper}; color: {theme.ink}; }}")
        self.document().setDefaultStyleSheet(_style_sheet(theme))
        if not self.source().isEmpty():
            self.reload()
            self.verticalScrollBar().setValue(place)


def _style_sheet(theme: Theme) -> str:
    return f"""
    a {{ color: {theme.accent}; }}
    h2, h3 {{ margin-top: 22px; }}
    li {{ margin-bottom: 4px; }}
    code {{ background: {theme.panel}; }}
    pre {{ background: {theme.panel}; white-space: pre-wrap; }}
    table {{ border-collapse: collapse; margin: 6px 0; }}
    th, td {{ border: 1px solid {theme.rule}; padding: 4px 8px; }}
    th {{ background: {theme.panel}; text-align: left; }}
    """
