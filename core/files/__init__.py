"""Reading and writing points and scenes."""

from marginlab.files.choice import Choice, guess, settle_columns
from marginlab.files.classes import classes_in
from marginlab.files.content import Reading
from marginlab.files.errors import FileError, NeedsChoice, Remark
from marginlab.files.filters import Condition, filtered
from marginlab.files.importing import to_document
from marginlab.files.label_file import with_labels
from marginlab.files.matching import guess_test, scene_as_test, to_test_document
from marginlab.files.precedent import Precedent, aligned, carried_over
from marginlab.files.reading import FORMATS, read_bytes, read_file, read_text
from marginlab.files.scene import scene_from_text, scene_to_text
from marginlab.files.table import Table
from marginlab.files.writing import (
    WRITERS,
    points_text,
    save,
    save_table,
    table_text,
    write_bytes,
    write_text,
)

__all__ = [
    "FORMATS",
    "WRITERS",
    "Choice",
    "Condition",
    "FileError",
    "NeedsChoice",
    "Precedent",
    "Reading",
    "Remark",
    "Table",
    "aligned",
    "carried_over",
    "classes_in",
    "filtered",
    "guess",
    "guess_test",
    "points_text",
    "read_bytes",
    "read_file",
    "read_text",
    "save",
    "save_table",
    "scene_as_test",
    "scene_from_text",
    "scene_to_text",
    "settle_columns",
    "table_text",
    "to_document",
    "to_test_document",
    "with_labels",
    "write_bytes",
    "write_text",
]
