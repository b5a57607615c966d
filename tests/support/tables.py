"""One small data set, written in every format that Marginlab reads."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import scipy.io
from odf import opendocument, table, text

from marginlab import files
from marginlab.dataset import Dataset

ROWS = [(0.5, 1234.25, 1), (-1.5, 2.125, 0), (2.25, -3.5, 1), (0.0, 4000.75, 0)]
POINTS = Dataset.from_signs([row[:2] for row in ROWS], [1, -1, 1, -1])
ARRAY = np.array(ROWS)
HEADER = ("x", "y", "label")


def read(data, **choice):
    """The document that text or bytes give."""
    content = files.read_text(data) if isinstance(data, str) else files.read_bytes(data)
    return files.to_document(content, files.Choice(**choice))


def read_with_remarks(data, reading=None, **choice):
    """The document, and the text of each remark by what it is about."""
    data = data.encode() if isinstance(data, str) else data
    table = files.read_bytes(data, reading or files.Reading())
    remarks = list(table.remarks)
    document = files.to_document(table, files.Choice(**choice), remarks.append)
    return document, {each.about: each.text for each in remarks}


def lines(template, header="", footer=""):
    return header + "".join(template.format(*row) + "\n" for row in ROWS) + footer


def written(write, *arguments, **keywords):
    stream = io.BytesIO()
    write(stream, *arguments, **keywords)
    return stream.getvalue()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)


def ods(rows):
    sheet = table.Table(name="Data")
    for row in rows:
        cells = table.TableRow()
        for value in row:
            kind = {"valuetype": "float", "value": value}
            cell = table.TableCell(**({"valuetype": "string"} if isinstance(value, str) else kind))
            cell.addElement(text.P(text=str(value)))
            cells.addElement(cell)
        sheet.addElement(cells)
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    return written(book.write)


def mat(variables, **options):
    return written(scipy.io.savemat, variables, **options)


CSV = lines("{},{},{}", "x,y,label\n")
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
COLUMNS = {name: [row[k] for row in ROWS] for k, name in enumerate(HEADER)}
X_AND_Y = {"X": ARRAY[:, :2], "y": ARRAY[:, 2].astype(np.uint8)}
ARFF_HEAD = "% note\n@relation r\n@attribute 'a b' real\n@attribute c real\n"

TEXTS = {
    "csv": CSV,
    "quoted csv": lines('"{}";"{}";"{}"', '"a";"b";"c"\r\n'),
    "aligned": lines("  {:8} {:9} {:3}", "A title\n\n  a  b  c\n"),
    "libsvm": "1 1:0.5 2:1234.25 # note\n0 1:-1.5 2:2.125\n1 qid:3 1:2.25 2:-3.5\n0 2:4000.75\n",
    "libsvm from 0": lines("{2} 0:{0} 1:{1}"),
    "arff": lines("{},{},'{}'", ARFF_HEAD + "@attribute k {0,1}\n@DATA\n"),
    "sparse arff": ARFF_HEAD
    + "@attribute k {0,1}\n@data\n{0 0.5,1 1234.25,2 1}\n{0 -1.5, 1 2.125}\n"
    + "{0 2.25,1 -3.5,2 1}, {5}\n{1 4000.75}\n",
    "keel": lines(
        "{2}, {0}, {1}",
        "@relation r\n@attribute K integer [0,1]\n@attribute a real[-2,3]\n@attribute b real\n"
        "@inputs a, b\n@outputs K\n@data\n",
    ),
    "orange": lines("{2}\tnote\t{0}\t{1}", "k\tn\ta\tb\n0 1\ts\tc\tcontinuous\nclass\tmeta\t\t\n"),
    "mldemos": lines("{} {} {} 0", "4 2\n", "classificationOptions:tab 0\nsvmC 100\n"),
    "json records": json.dumps([record | {"color": "#1f77b4"} for record in RECORDS], indent=1),
    "json in a code fence": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json columns": json.dumps(COLUMNS),
    "json rows": json.dumps(ROWS),
    "json wrapped": json.dumps({"name": "mine", "data": RECORDS}),
    "json X and y": json.dumps({name: array.tolist() for name, array in X_AND_Y.items()}),
    "pandas columns": json.dumps({name: dict(enumerate(c)) for name, c in COLUMNS.items()}),
    "pandas index": json.dumps(dict(enumerate(RECORDS))),
    "pandas split": json.dumps({"columns": HEADER, "index": [0, 1, 2, 3], "data": ROWS}),
    "octave": lines(
        " {} {} {}", "# Created by Octave\n# name: D\n# type: matrix\n# rows: 4\n# columns: 3\n"
    ),
}
BINARIES = {
    "npy": written(np.save, ARRAY),
    "structured npy": written(np.save, np.array(ROWS, dtype="f8,>f4,i2")),
    "npz": written(np.savez_compressed, y=np.array(["b", "a", "b", "a"]), X=ARRAY[:, :2]),
    "gzip": gzip.compress(CSV.encode(), mtime=0),
    "bzip2": bz2.compress(TEXTS["libsvm"].encode()),
    "xz": lzma.compress(CSV.encode()),
    "zip": zipped({"data/points.csv": CSV, "__MACOSX/._points.csv": "junk"}),
}
# These are read by native libraries, in a process of their own.
NATIVE = {
    "xlsx": xlsx(Data=[("My points",), (), HEADER, *ROWS]),
    "ods": ods([HEADER, *ROWS]),
    "mat": mat(X_AND_Y, do_compression=True),
    "mat 4": mat({"data": ARRAY}, format="4"),
    "mat struct, transposed": mat({"s": {"X": ARRAY[:, :2].T, "t": ARRAY[:, 2]}}),
}


def named(points, x=None, y=None, label=None, negative=None, positive=None):
    return replace(points, columns=(x, y), classes=(negative, positive), label_column=label)
