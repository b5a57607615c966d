import csv
import errno
import os
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_svmlight_file

from marginlab import files
from marginlab.dataset import Dataset
from marginlab.document import Document, Scene
from marginlab.solvers.model import Model
from support.effort import cases
from support.tables import POINTS, read
from tests.support.tables import named

NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0, 1, 2, 1.234])
ROWS = st.lists(st.tuples(NUMBERS, NUMBERS, st.sampled_from([-1, 1])), min_size=1, max_size=6)
AWKWARD = ["=1+1", "+x", "-x", "@x", "'=1", "'a", "#1", "% fat", "NA", "2019", "a,b", 'a"b', "a;b"]
AWKWARD += ["a\tb", "a (+1)", "inf", "<b>", "1 2", "[m]", "{a}", "1:2", "Größe", "-", "@relation"]


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".libsvm"])
@pytest.mark.parametrize("task", ["classify", "regress"])
@settings(derandomize=True, max_examples=cases(25, 400), deadline=None, database=None)
@given(rows=ROWS)
def test_every_digit_reads_back(extension, task, rows):
    points = Dataset.from_signs(
        [row[:2] for row in rows], [r[2] if task == "classify" else 1 for r in rows]
    )
    text = files.WRITERS[extension].text(Scene(Document(points, model=Model(task=task))))
    assert read(text, task=task).points.unnamed() == points


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("name", AWKWARD)
def test_any_name_reads_back_and_stays_text(name, separator):
    for points in (
        named(POINTS, name, "b", "c", name, "other"),
        named(POINTS, "a", name, name, "other", name),
        named(POINTS, name, name, name, "A", "a"),
    ):
        text = files.points_text(Document(points), separator)
        document = read(text)
        assert document.points == points
        header, *rows = csv.reader(text.splitlines(), delimiter=separator)
        words = header + [row[2] for row in rows]
        assert not any(word.startswith(("=", "+", "-", "@")) for word in words if word != "-1")


def test_plain_data_is_written_plainly():
    assert files.points_text(Document(POINTS)).startswith("x,y,label\n0.5,1234.25,1\n-1.5,2.125,-1")
    text = "a,b,c\n1,2,cat\n3,4,dog\n"
    assert files.points_text(read(text)) == text


def test_a_lone_negative_class_stays_negative():
    document = Document(named(Dataset.from_signs([[0, 0]], -1), negative="red"))
    assert read(files.points_text(document)).points.unnamed() == document.points.unnamed()


def test_columns_with_each_others_names_are_not_swapped():
    assert read(files.points_text(Document(named(POINTS, "y", "x")))).points.unnamed() == POINTS


def test_scikit_learn_reads_the_libsvm_export(tmp_path):
    files.save(Scene(Document(POINTS)), tmp_path / "a.LIBSVM")
    X, y = load_svmlight_file(str(tmp_path / "a.LIBSVM"))
    assert Dataset.from_signs(X.toarray(), y) == POINTS


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(files.FileError, match=r"\.mlab, \.csv"):
        files.save(Scene(), tmp_path / "a.xlsx")


@pytest.mark.parametrize(("step", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EROFS)])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(step, code, tmp_path, monkeypatch):
    def fail(*arguments):
        raise OSError(code, os.strerror(code))

    path, scene = tmp_path / "work.mlab", Scene(Document(POINTS))
    files.save(scene, path)
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(
        files.FileError, match=f"(?i){os.strerror(code)}. The old file is unchanged"
    ):
        files.save(replace(scene, document=Document()), path)
    assert files.read_file(path) == scene
    assert list(tmp_path.iterdir()) == [path]


def test_saving_where_no_file_can_be(tmp_path):
    with pytest.raises(files.FileError, match="folder does not exist"):
        files.write_bytes(tmp_path / "nowhere" / "a.csv", b"")
    with pytest.raises(files.FileError, match="Could not save"):
        files.write_bytes(tmp_path, b"")


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_saving_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "a", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    files.write_bytes(link, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.skipif(os.name != "nt", reason="elsewhere an open file can be replaced")
def test_saving_over_a_file_that_another_program_holds(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"old")
    with path.open(), pytest.raises(files.FileError, match="another program has it open"):
        files.write_bytes(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
