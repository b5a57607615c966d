"""The pages of docs/, which are installed with the program: as HTML, and cut up for searching."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

FOLDER = Path(str(files("marginlab.resources") / "manual"))
_FIRST = "using", "views", "lessons", "methods", "bounds", "files", "commands"
_LAST = "performance", "architecture"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass(frozen=True)
class Section:
    """A heading, and the plain text from there to the next one."""

    link: str  # such as "using.md#placing-points"
    level: int
    title: str
    text: str


@dataclass(frozen=True)
class Page:
    name: str  # of its file
    html: str
    sections: Sequence[Section]  # the first has the page's title


def pages() -> list[Page]:
    """All of them, in the order in which a newcomer needs them."""
    paths = {path.stem: path for path in sorted(FOLDER.glob("*.md"))}
    order = [*_FIRST, *(name for name in paths if name not in _FIRST + _LAST), *_LAST]
    return [_page(paths[name]) for name in order]


def search(among: Sequence[Page], query: str) -> list[tuple[Page, Section]]:
    """The sections with every word. Those with most in their title lead, then by the count."""
    words = query.lower().split()

    def counts(section: Section) -> list[int]:
        return [f"{section.title}\n{section.text}".lower().count(word) for word in words]

    def rank(section: Section) -> tuple[int, int, int]:
        in_title = sum(word in section.title.lower() for word in words)
        return in_title, section.text.lower().count(" ".join(words)), min(counts(section))

    found = [
        (page, each) for page in among for each in page.sections if words and all(counts(each))
    ]
    return sorted(found, key=lambda hit: rank(hit[1]), reverse=True)


def _page(path: Path) -> Page:
    tokens = _MARKDOWN.parse(path.read_text("utf-8"))
    starts = [place for place, token in enumerate(tokens) if token.type == "heading_open"]
    sections = []
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        title = _plain(tokens[start + 1])
        anchor = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")  # as GitHub makes it
        tokens[start].attrSet("id", anchor)
        text = "\n".join(filter(None, map(_plain, tokens[start + 2 : end])))
        sections.append(Section(f"{path.name}#{anchor}", int(tokens[start].tag[1]), title, text))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Page(path.name, html.replace("\n</code></pre>", "</code></pre>"), sections)


def _plain(token: Token) -> str:
    if token.type == "inline":
        return "".join(map(_plain, token.children or ()))
    return {"softbreak": " ", "image": ""}.get(token.type, token.content)
