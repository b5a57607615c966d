"""What a reader is handed, and what it declares."""

import codecs
import locale
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import charset_normalizer
from charset_normalizer.utils import iana_name

from marginlab.document import Scene
from marginlab.files import limits
from marginlab.files.errors import FileError, Remark
from marginlab.files.table import Table
from marginlab.solvers.arrays import Progress, unwatched
from marginlab.wording import listed, quoted

BLOCK = 100_000  # characters split into lines between two reports of progress

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]  # in which a digit has zero bytes
_NOT_TEXT = "The file is not text, nor any other format that Marginlab reads."
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")


@dataclass(frozen=True)
class Reading:
    """What the user says about a file. None leaves a matter to the file."""

    sheet: str | None = None  # which table, where there are several, or which arrays: "X,y"
    encoding: str | None = None
    header: bool | None = None  # whether the first row holds names
    comments: bool | None = None  # whether a line such as "#1,2,3" is a comment
    bare: bool = False  # take every row as it is: a file of labels need hold no numbers


AS_IT_SHOWS = Reading()


@dataclass(frozen=True)
class Content:
    data: bytes
    reading: Reading = AS_IT_SHOWS
    progress: Progress = unwatched

    @cached_property
    def decoded(self) -> tuple[str, str]:
        """The text, and the name of its encoding."""
        if name := self.reading.encoding:
            return _decoded_as(self.data, name), name
        # With every encoding to choose from, most short tables would be misread. The library
        # ranks them as prose, which a table is not, so of the narrow ones the first to fit wins.
        likely = ["utf_8", iana_name(locale.getencoding(), strict=False), "cp1252", "latin_1"]
        wide = _WIDE if b"\0" in self.data else []
        matches = charset_normalizer.from_bytes(
            self.data, cp_isolation=likely + wide, threshold=100, preemptive_behaviour=False
        )
        fits = (each for name in likely for each in matches if name in each.could_be_from_charset)
        match = matches.best() if wide else next(fits, None)
        if match is None:
            raise FileError(_NOT_TEXT)
        return str(match), match.encoding

    @property
    def encoding_remarks(self) -> tuple[Remark, ...]:
        name = self.decoded[1]
        if self.reading.encoding or name.startswith("utf"):
            return ()
        text = f"The text is not UTF-8, and was read as {codecs.lookup(name).name}."
        return (Remark(text, "encoding"),)

    @cached_property
    def text(self) -> str:
        """Decoded, with \\n for every line end, and without the marks that editors leave."""
        text = self.decoded[0].replace("\r\n", "\n").replace("\r", "\n")
        if len(_CONTROL.findall(text, 0, 4000)) > 2 + min(len(text), 4000) // 100:
            raise FileError(_NOT_TEXT)
        for litter in "\0\x1a\ufeff\u200b":
            text = text.replace(litter, "")
        return _unfenced(text)

    @cached_property
    def opening(self) -> list[str]:
        """The first lines, for telling formats apart."""
        return self.text[: 10 * BLOCK].split("\n", 2000)[:2000]

    def lines(self) -> Iterator[tuple[int, str]]:
        text, start, number = self.text, 0, 1
        if text.count("\n") > limits.MAX_LINES:
            raise FileError(
                f"The file has more than {limits.MAX_LINES:,} lines. "
                f"The limit is {limits.MAX_ROWS:,} rows of data."
            )
        while start < len(text):
            self.progress(start / len(text))
            end = text.find("\n", start + BLOCK)
            end = len(text) if end < 0 else end
            block = text[start:end].split("\n")
            yield from enumerate(block, number)
            start, number = end + 1, number + len(block)

    def wanted_sheets(self, sheets: Sequence[str]) -> Sequence[str]:
        """The one asked for by name or by number, or else all of them."""
        if (wanted := self.reading.sheet) is None:
            return sheets
        by_number = {str(number): name for number, name in enumerate(sheets, 1)}
        if name := wanted if wanted in sheets else by_number.get(wanted):
            return [name]
        there = listed([quoted(name) for name in sheets])
        raise FileError(f"There is no sheet {quoted(wanted)}. The sheets are: {there}.")


@dataclass(frozen=True)
class Format:
    title: str
    extensions: tuple[str, ...]  # for file dialogs only: the content decides
    recognises: Callable[[Content], bool]
    read: Callable[[Content], Scene | Table]


def _unfenced(text: str) -> str:
    """Without the code fence that comes along from a README or a chat. Line numbers stay."""
    if not text.startswith("```"):
        return text
    return "\n" + text.partition("\n")[2].rstrip().removesuffix("```")


def _decoded_as(data: bytes, name: str) -> str:
    try:
        return data.decode(name)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"Line {line} is not text in the encoding {quoted(name)}.") from None
    except (LookupError, ValueError):
        raise FileError(
            f"There is no encoding {quoted(name)}. Some are utf-8, cp1251, gbk and shift_jis."
        ) from None
