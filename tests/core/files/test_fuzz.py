"""Damaged files give points or a refusal, and nothing else."""

import random
from pathlib import Path

import numpy as np
import pytest

from marginlab import files
from support import tables
from support.effort import cases

SEEDS = {name: text.encode() for name, text in tables.TEXTS.items()} | tables.BINARIES
SEEDS["scene"] = (Path(__file__).parent / "scene/version1/edited-by-hand.mlab").read_bytes()
PIECES = [*(bytes([c]) for c in b"\n\t ,;:|\"'#%{}[]-.e09\0\xff"), b"NA", b"1e999", b"9" * 30]
PIECES += [b"null", b"[]", b"{}", b"\r", b"@data\n", "−٣²\u2028".encode()]


def damage(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 3, 20, 10_000])
        copy = data[rng.randrange(len(data) + 1) :][:15]
        data[start:end] = rng.choice([b"", copy, rng.randbytes(1), *PIECES])
    return bytes(data)


def opens(data):
    try:
        content = files.read_bytes(data)
        if isinstance(content, files.Table):
            assert content.preview()
            document = files.to_document(content, files.guess(content))
        else:
            document = content.document
    except files.FileError as refusal:
        assert str(refusal).endswith(".") and str(refusal).isprintable()
        return False
    assert np.isfinite(document.points.values).all()
    assert set(document.points.signs) <= {-1, 1}
    return True


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(name):
    rng = random.Random(name)
    outcomes = {opens(damage(SEEDS[name], rng)) for _ in range(cases(40, 500))}
    assert False in outcomes


@pytest.mark.parametrize("name", tables.NATIVE)
def test_damaged_files_for_native_readers(name):
    rng, data = random.Random(name), tables.NATIVE[name]
    for _ in range(cases(1, 15)):
        if data.startswith(b"PK"):  # past the archive's checksums, to reach the library
            members = tables.unzipped(data)
            part = next(each for each in members if each.endswith(("sheet1.xml", "content.xml")))
            opens(tables.zipped(members | {part: damage(members[part], rng)}))
        else:
            opens(damage(data, rng))
