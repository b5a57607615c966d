"""Files that other programs write, read as those programs would read them."""

import datetime
import decimal
import io
import json
import shlex
import sys
import tomllib
from pathlib import Path

import matio
import numpy as np
import openpyxl
import pandas as pd
import pytest
import rdata
import scipy.sparse

from marginlab import files
from marginlab.files import Reading, dataframes, limits, matlab, optional, workbook
from marginlab.files.content import Content
from support import tables
from support.tables import ARRAY, HEADER, POINTS, ROWS, X_AND_Y, read, read_with_remarks, written

X, Y = ARRAY[:, :2], ARRAY[:, 2]
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": pd.Categorical(["NA", "EU"] * 2)})


def points_of(table):
    return files.to_document(table).points.unnamed()


def declared(template, header, first, second):
    rows = (template.format(x, y, second if label else first) for x, y, label in ROWS)
    return header + "\n".join(rows) + "\n"


def arff(values, template, *labels):
    header = f"{tables.ARFF_HEAD}@attribute k {values} % it's the {{class}}\n@data % here\n"
    return declared(template, header, *labels)


def octave(**variables):
    return "".join(f"# name: {name}\n# type: {text}\n\n\n" for name, text in variables.items())


OCTAVE_X = "matrix\n# rows: 4\n# columns: 2\n" + tables.lines(" {} {}")
OCTAVE_CELL = "# name: <cell-element>\n# type: sq_string\n# elements: 1\n# length: 1\n{}\n\n\n"
TEXTS = {
    "arff NA": arff("{EU,NA}", "{},{},{}", "EU", "NA"),
    "arff case": arff("{hId, hid}", "{},{},{}", "hId", "hid"),
    "arff comments": arff("{a,b}", "{},{},{}% it's checked", "a", "b"),
    "arff spaces": arff("{'a a' 'b%'}", "{} {}, {} {{1.0E0}} % x", "'a a'", "'b%'"),
    "orange list": declared("{2}\t{0}\t{1}", "k\ta\tb\n1 100\tc\tc\nclass\t\t\n", 1, 100),
    "orange NA": declared("{2}\t{0}\t{1}", "k\ta\tb\nEU NA\tc\tc\n\t\t\n", "EU", "NA"),
    "orange no types": declared("{2}\t{0}\t{1}", "k\ta\tb\n\t\t\nclass\t\t\n", 0, 1),
    "orange string": declared("n\t{}\t{}\t{}", "n\ta\tb\tk\ns\tc\tc\td\n\t\t\t\n", 0, 1),
    "octave int": octave(X=OCTAVE_X, y="int32 matrix\n# ndims: 2\n 4 1\n 1\n 0\n 1\n 0"),
    "octave bool": octave(
        y="bool matrix\n# ndims: 2\n 1 4\n 1\n 0\n 1\n 0", X=OCTAVE_X, n="scalar\n4"
    ),
    "octave by columns": octave(
        D="float matrix\n# ndims: 2\n 4 3\n" + " ".join(map(str, ARRAY.T.flat))
    ),
    "octave cell": octave(X=OCTAVE_X, y="cell\n# rows: 4\n# columns: 1")
    + "".join(map(OCTAVE_CELL.format, "baba")),
    "octave sparse": octave(
        X=OCTAVE_X, y="sparse matrix\n# nnz: 2\n# rows: 4\n# columns: 1\n1 1 1\n3 1 1"
    ),
}


@pytest.mark.parametrize("name", TEXTS)
def test_declared_text(name):
    document, remarks = read_with_remarks(TEXTS[name])
    assert (document.points.unnamed(), document.skipped_rows, remarks) == (POINTS, 0, {})


def test_an_octave_range():
    text = octave(
        x="double_range\n# base, limit, increment\n0 0.3 0.1",
        y="matrix\n# rows: 1\n# columns: 4\n 5 6 7 8",
    )
    assert read(text).points.values == pytest.approx(np.c_[[0, 0.1, 0.2, 0.3], [5, 6, 7, 8]])


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (tables.TEXTS["octave"] + octave(y="complex matrix\n# rows: 1"), '"y" (complex matrix)'),
        (written(np.savez, X=ARRAY, y=np.zeros((4, 2, 2))), '"y" (3 dimensions)'),
        (written(np.savez, X=ARRAY, y=np.zeros(5)), '"y" (5 values)'),
        (tables.TEXTS["sparse arff"], "ends in {5}"),
    ],
    ids=["octave", "npz", "npz of another length", "arff"],
)
def test_what_is_not_used_is_named(data, says):
    document, remarks = read_with_remarks(data)
    assert document.points.unnamed() == POINTS and says in remarks[None]


def matlab_object(name, kind):
    """As MATLAB stores a categorical or a table: a name, a class and a reference."""

    def element(code, data):
        return np.array([code, len(data)], "<u4").tobytes() + data + bytes(-len(data) % 8)

    reference = tables.mat({"r": np.arange(6, dtype=np.uint32)})[128:]
    names = b"".join(element(1, text) for text in (name, b"MCOS", kind))
    return element(14, element(6, np.array([17, 0], "<u4").tobytes()) + names + reference)


@pytest.mark.filterwarnings("ignore:Duplicate variable")
def test_every_matlab_object_is_named():
    objects = matlab_object(b"y", b"categorical") + matlab_object(b"T", b"table")
    table = matlab.load_matlab(Content(tables.mat({"X": X}) + objects))
    assert '"y" (categorical), "T" (table)' in table.remarks[0].text
    with pytest.raises(files.FileError, match=r'"T" \(table\)'):
        matlab.load_matlab(Content(tables.mat({}) + objects))


def test_arrays_of_one_length_are_parted_by_their_names_or_by_the_user():
    data = written(np.savez, y_train=Y, X_train=X, X_test=X + 1, y_test=Y, v=np.zeros(2))
    table = files.read_bytes(data)
    assert table.sheets == ("y_train and X_train", "X_test and y_test")
    assert points_of(table) == POINTS
    assert points_of(files.read_bytes(data, Reading("X_train, y_test"))) == POINTS
    for sheet, says in (("X_train,z", 'no array "z"'), ("y_test,v", '"v" has 2')):
        with pytest.raises(files.FileError, match=says):
            files.read_bytes(data, Reading(sheet))
    data = written(np.savez, yval=X[:, 1], xval=X[:, 0])
    assert read(data).points.values.tolist() == X.tolist()
    swapped = files.to_document(files.read_bytes(data, Reading("yval,xval")))
    assert swapped.points.values.tolist() == X[:, ::-1].tolist()


def test_a_sparse_matrix_is_read_as_a_matrix():
    assert (
        read(written(scipy.sparse.save_npz, scipy.sparse.csr_array(ARRAY))).points.unnamed()
        == POINTS
    )


def saved(path, write, *arguments, **options):
    write(str(path), *arguments, **options)
    return path.read_bytes()


def test_r(tmp_path):
    path = tmp_path / "data"
    assert read(saved(path, rdata.write_rds, FRAME)).points.unnamed() == POINTS
    for variables in ({"d": FRAME}, X_AND_Y | {"y": Y}, {"mixture": {"x": X, "y": Y}}):
        for form in ("xdr", "ascii"):
            data = saved(path, rdata.write_rda, variables, compression=None, file_format=form)
            assert dataframes.R.recognises(Content(data))
            assert points_of(dataframes.load_r(Content(data))) == POINTS
    data = saved(
        path, rdata.write_rda, {"train": FRAME, "test": FRAME[:2].copy()}, compression=None
    )
    table = dataframes.load_r(Content(data, Reading("test")))
    assert (table.sheets, len(table)) == (("train", "test"), 2)


def test_r_dates_and_missing_integers():
    def vector(code, values, **attributes):
        """In R's text form of serialisation."""
        tagged = [f"1026 1 262153 {len(name)} {name} {value}" for name, value in attributes.items()]
        items = [f"262153 {len(each)} {each}" for each in values] if code == 16 else values
        flags = code + 512 * bool(attributes) + 256 * ("class" in attributes)
        return " ".join(map(str, [flags, len(items), *items, *tagged, *[254] * bool(tagged)]))

    days = vector(14, [19752, 19755, 19781], **{"class": vector(16, ["Date"])})
    attributes = {"names": vector(16, ["day", "n"]), "class": vector(16, ["data.frame"])}
    attributes["row.names"] = vector(13, ["NA", -3])
    frame = vector(19, [days, vector(13, [5, "NA", 7])], **attributes)
    data = f"A 2 262400 131840 {frame} ".replace(" ", "\n").encode()
    points = files.to_document(dataframes.load_r(Content(data))).points
    assert (points.values.tolist(), points.dated) == ([[19752, 5], [19781, 7]], (0,))


def test_parquet():
    assert read(FRAME.set_axis([7, 3, 9, 1]).to_parquet()).points.unnamed() == POINTS
    days = [datetime.date(1970, 1, day) for day in (2, 3, 4)]
    values = [decimal.Decimal("1.500"), None, decimal.Decimal("2.250")]
    for frame in (
        pd.DataFrame({"day": days, "v": values, "lists": [[1, 2]] * 3}),
        pd.DataFrame({"v": pd.array([1.5, None, 2.25])}, index=pd.to_datetime(days, utc=True)),
    ):
        table = dataframes.load_parquet(Content(frame.to_parquet()))
        points = files.to_document(table, files.Choice("regress")).points
        assert (points.values.tolist(), points.dated) == ([[1, 1.5], [3, 2.25]], (0,))
        assert any('"lists"' in each.text for each in table.remarks) is ("lists" in frame)


def test_matlab_7_3(tmp_path):
    path, words = tmp_path / "data.mat", np.array([np.array([w]) for w in "baba"] + [None], object)
    assert read(saved(path, matio.save_to_mat, X_AND_Y)).points.unnamed() == POINTS
    for variables in (
        {"T": FRAME},
        {"X": X, "y": words[:4]},
        {"X": X, "y": pd.Categorical(list("baba"))},
        {"s": X_AND_Y},
    ):
        data = saved(path, matio.save_to_mat, variables)
        assert points_of(matlab.load_version_7_3(Content(data))) == POINTS


@pytest.mark.parametrize("data", [b"PAR1\x15", b"RDX3\n", b"MATLAB 7.3".ljust(124) + b"\0\2IM"])
def test_without_the_extra_the_refusal_has_the_command_that_installs_it(data, monkeypatch):
    monkeypatch.setattr(optional, "find_spec", lambda name: name == "pip")
    with pytest.raises(files.FileError, match='extra "formats"') as refusal:
        read(data)
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    needed = [
        each.split(">=")[0] for each in project["project"]["optional-dependencies"]["formats"]
    ]
    command = shlex.split(str(refusal.value).partition(": ")[2], posix=sys.platform != "win32")
    assert command[1:] == ["-m", "pip", "install", *needed]


def test_merged_cells_label_each_of_their_rows():
    book = openpyxl.Workbook()
    rows = [(), (), ("a", "b", "kind"), ("cm", "kg"), (1, 2, "p"), (3, 4), (5, 6, "q"), (7, 8)]
    for row in rows:
        book.active.append([None, *row])
    for cells in ("D3:D4", "D5:D6", "D7:D8"):
        book.active.merge_cells(cells)
    points = files.to_document(workbook.read_here(Content(written(book.save)))).points
    assert (points.labels.tolist(), points.columns) == ([0, 0, 1, 1], ("a", "b"))
    parts = tables.unzipped(tables.ods([("a", "b", "kind"), (1, 2, "p"), (3, 4), (5, 6, "q")]))
    cell, spanned = b'office:value-type="string"><text:p>p', b'table:number-rows-spanned="2" '
    parts["content.xml"] = parts["content.xml"].replace(cell, spanned + cell)
    points = files.to_document(workbook.read_here(Content(tables.zipped(parts)))).points
    assert points.labels.tolist() == [0, 0, 1]


@pytest.mark.parametrize("cell", ["AF1048576", "K900000", "XFD2"])
def test_a_stray_cell_is_named_and_spoils_only_its_own_sheet(cell):
    book = openpyxl.load_workbook(io.BytesIO(tables.xlsx(A=[HEADER, *ROWS], B=[HEADER, *ROWS])))
    book["B"][cell] = "oops"
    data = written(book.save)
    assert points_of(workbook.read_here(Content(data))) == POINTS
    with pytest.raises(files.FileError, match=f'"B" reaches to .*{cell}'):
        workbook.read_here(Content(data, Reading("B")))


@pytest.mark.parametrize(
    "layout",
    [
        lambda n: [[1, 2]] * n,
        lambda n: {"x": [1] * n, "y": [2] * n},
        lambda n: {"data": [{"x": 1, "y": 2, "note": '\\"[' + "," * 30}] * n},
    ],
)
def test_too_long_a_json_is_refused_unparsed(layout, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert len(files.read_text(json.dumps(layout(10)))) == 10
    monkeypatch.delattr(json, "loads")
    with pytest.raises(files.FileError, match="more than 10 rows"):
        files.read_text(json.dumps(layout(12)))
