import csv
from pathlib import Path

import numpy as np
import pytest

import marginlab
from support.commands import marginlab as command

GRID = "--kernel poly --over degree,coef0 --folds 2 --detail coarse"


def run(line):
    return command(*line.split())


def test_tune_gives_the_best_row_of_the_sweep():
    run("sample sine --n 12 -o sine.csv")
    best = run(f"tune sine.csv --method ridge {GRID} --json").json
    assert run(f"sweep sine.csv --method ridge {GRID} -o out.csv").status == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    least = min(rows, key=lambda row: float(row["cv_mse"] or "inf"))
    assert len(rows) == best["cells"] == 12 * 22
    assert best["best"] == {"degree": int(least["degree"]), "coef0": float(least["coef0"])}
    assert best["cv_mse"] == pytest.approx(float(least["cv_mse"]))


def test_python_refits_at_the_best_setting():
    X, y = np.arange(12.0)[:, None], np.array([*"aaaaaabbbccc"])
    found = marginlab.tune(X, y, over="C", folds=2, detail="coarse", reg_lambda=1e6)
    assert found.error == np.nanmin(found.errors) < found.errors[0]
    assert found.fit.objective == pytest.approx(marginlab.fit(X, y, **found.best).objective)
    assert list(found.best) == ["C"] and found.best["C"] in found.positions["C"]


@pytest.mark.parametrize(
    ("line", "status", "says"),
    [
        ("tune xor.csv --over C,sigma", 2, "rbf"),
        ("tune xor.csv --over C,reg-lambda", 2, "the same thing"),
        ("tune xor.csv --over C --folds 1", 2, "--folds must be 2 or more"),
        ("tune two.csv --over C --detail coarse", 1, "a fit in every fold"),
    ],
)
def test_what_cannot_be_tuned_says_why(line, status, says):
    result = run(line)
    assert (result.status, result.out) == (status, "")
    assert says in result.err
