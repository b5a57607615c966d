"""The manual in a window of its own: its contents or what a search finds, beside the page."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from marginlab import manual
from marginlab.gui.dialogs.manual_page import PageView
from marginlab.gui.state.store import Store
from marginlab.gui.widgets.basic import column, describe, holder, icon_button, label, row
from marginlab.wording import counted

_LINK = Qt.ItemDataRole.UserRole
_Standard = QKeySequence.StandardKey


class ManualWindow(QWidget):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Marginlab Manual")
        self._pages = manual.pages()
        self._items: dict[str, QTreeWidgetItem] = {}  # by their links
        self.page = PageView(self._pages, store)
        self.query = QLineEdit(placeholderText="Search")
        describe(self.query, "Search the manual", "Enter goes to the next section with these words")
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setIndentation(14)
        self.contents.setAccessibleName("Contents")
        self.contents.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.contents.setStyleSheet("QTreeWidget::item { padding: 3px 0; }")
        self.found = label(role="faint", wrap=True)
        self.back = icon_button("previous", "Back", self.page.backward)
        self.forward = icon_button("next", "Forward", self.page.forward)
        top = row(self.back, self.forward, self.query, spacing=3)
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(holder(column(top, self.found, self.contents, margin=8)))
        splitter.addWidget(self.page)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([270, 790])
        self.setLayout(column(splitter))
        self.resize(self.screen().availableSize().boundedTo(parent.size() * 0.88))
        self._connect()
        self._list("")
        self.page.setSource(QUrl(self._pages[0].sections[0].link))
        self.query.setFocus()

    def _connect(self) -> None:
        self.query.textChanged.connect(self._list)
        self.query.returnPressed.connect(self._next_found)
        self.contents.currentItemChanged.connect(self._go_to)
        self.contents.itemClicked.connect(self._go_to)
        self.page.historyChanged.connect(self._follow_page)
        self.page.sourceChanged.connect(self._follow_page)
        for keys, run in (
            (_Standard.Find, self._start_search),
            (_Standard.Back, self.page.backward),
            (_Standard.Forward, self.page.forward),
            (_Standard.Close, self.close),
            (_Standard.Cancel, self._escape),
        ):
            QShortcut(keys, self).activated.connect(run)

    def _start_search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _escape(self) -> None:
        if self.query.text():
            self.query.clear()
        else:
            self.close()

    def _list(self, query: str) -> None:
        words = query.split()
        self._items = {}
        self.contents.setCurrentIndex(self.contents.rootIndex())  # or clearing would turn pages
        self.contents.clear()
        self.contents.setRootIsDecorated(not words)
        self.found.setVisible(bool(words))
        self.page.mark(words)
        if words:
            self._list_found(manual.search(self._pages, query))
            return
        for page in self._pages:
            first, *others = page.sections
            top = self._add(self.contents, first.title, first)
            for section in (each for each in others if each.level == 2):
                self._add(top, section.title, section)
        self._follow_page()

    def _list_found(self, hits: Sequence[tuple[manual.Page, manual.Section]]) -> None:
        self.found.setText(counted(len(hits), "section") if hits else "No section has these words.")
        for page, section in hits:
            titles = dict.fromkeys((section.title, page.sections[0].title))
            self._add(self.contents, "  ·  ".join(titles), section)
        self._next_found()

    def _add(
        self, parent: QTreeWidget | QTreeWidgetItem, title: str, section: manual.Section
    ) -> QTreeWidgetItem:
        item = self._items[section.link] = QTreeWidgetItem(parent, [title])
        item.setData(0, _LINK, section.link)
        return item

    def _next_found(self) -> None:
        if self.query.text().strip() and (items := list(self._items.values())):
            place = self.contents.currentIndex().row() + 1
            self.contents.setCurrentItem(items[place % len(items)])
            self._go_to(self.contents.currentItem())

    def _go_to(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.page.setSource(QUrl(item.data(0, _LINK)))
            self.page.show_first_mark()

    def _follow_page(self) -> None:
        self.back.setEnabled(self.page.isBackwardAvailable())
        self.forward.setEnabled(self.page.isForwardAvailable())
        source = self.page.source()
        of_page = (item for link, item in self._items.items() if link.startswith(source.path()))
        item = self._items.get(f"{source.path()}#{source.fragment()}") or next(of_page, None)
        if item and source.path() and not self.query.text().strip():
            self.contents.blockSignals(True)
            self.contents.setCurrentItem(item)
            self.contents.blockSignals(False)
            (item.parent() or item).setExpanded(True)
