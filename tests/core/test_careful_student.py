"""A student who rounds as the book does is right, and one who errs in a single cell is not.

The student works in decimal arithmetic, and picks a way of rounding afresh for every cell.
"""

import random
import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from helpers import grade
from helpers.classroom.assignment import Assignment
from helpers.cli import main
from tests.support.homework import STEPS, assigned, marks, report, screen, soup

ROOT = Decimal(2).sqrt()
DIVISIONS = [
    *(lambda dot, root=root: dot / Decimal(root) for root in (ROOT, "1.414", "1.41")),
    *(lambda dot, factor=factor: dot * Decimal(factor) for factor in ("0.707", "0.705", "0.71")),
]


def rounded(value, places, how=ROUND_HALF_UP):
    return value.quantize(Decimal(10) ** -places, how) if value.is_finite() else value


def worked_row(dots, V, pick, places=3, how=ROUND_HALF_UP):
    """One row of S, of A and of Z. A hidden score is None."""
    dots = [Decimal("-inf" if dot is None else int(dot)) for dot in dots]
    S = [rounded(pick(DIVISIONS)(dot), 2) for dot in dots]
    # The sheet's table has the exponentials of the unrounded scores, and a calculator the others.
    exps = [rounded(pick([s, dot / ROOT]).exp(), 2) for s, dot in zip(S, dots, strict=True)]
    A = [rounded(e / sum(exps), places, how) for e in exps]
    kept = pick([2, 3, 9])
    Z = [
        rounded(sum(rounded(a * int(v), kept) for a, v in zip(A, column, strict=True)), 2, how)
        for column in np.transpose(V)
    ]
    return S, A, Z


def worked_sheet(scene, pick, *rounding):
    steps = scene.steps()
    dots = np.where(np.isinf(steps.M), None, steps.scores)
    S, A, Z = zip(*(worked_row(row, steps.V, pick, *rounding) for row in dots), strict=True)
    tables = (steps.Q, steps.K, steps.V, steps.scores, S, A, Z)
    return {name: np.array(table, float) for name, table in zip(STEPS, tables, strict=True)}


def handed_in(link, number, tables):
    entries = {
        f"{name}:{i}:{j}": f"{value:g}"
        for name, table in tables.items()
        for (i, j), value in np.ndenumerate(table)
    }
    return screen(link, number, entries, 7).textarea.text


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("rounding", [(3, ROUND_HALF_UP), (2, ROUND_HALF_UP), (2, ROUND_DOWN)])
def test_rounding_on_the_way_is_never_marked_wrong(masked, rounding):
    link = assigned(count="60", seed="123456", masked=masked, balanced=False)
    pick, problem = random.Random(8).choice, Assignment.of(link).problem
    numbers = range(1, 61)
    receipts = (handed_in(link, n, worked_sheet(problem(n), pick, *rounding)) for n in numbers)
    assert marks(report("\n".join(receipts))) == dict.fromkeys(numbers, "○" * 7)


def test_an_error_in_one_cell_is_caught():
    link = assigned(count="102", seed="123456", balanced=False)
    pick, problem = random.Random(8).choice, Assignment.of(link).problem
    sheet = worked_sheet(problem(1), pick)
    cells = [(name, index) for name in STEPS for index in np.ndindex(sheet[name].shape)]
    receipts = []
    for number, (name, index) in enumerate(cells * 2, 1):
        sheet = worked_sheet(problem(number), pick)
        sheet[name][index] += (0.03 if name == "A" else 0.06) * (-1) ** number
        receipts.append(handed_in(link, number, sheet))
    shown = marks(report("\n".join(receipts)))
    assert [signs.find("×") for signs in shown.values()] == [STEPS.index(n) for n, _ in cells * 2]


def test_the_lessons_exercises_accept_the_same_ways_of_working():
    pick = random.Random(8).choice
    for _ in range(50):
        _, A, Z = worked_row([6, 0, 3], [[2, 0], [0, 2], [1, 1]], pick)
        assert "✓" in repr(grade("8.6-1", list(map(float, A))))
        assert "✓" in repr(grade("8.6-2", list(map(float, Z))))


def test_the_paper_keys_say_how_far_off_careful_work_can_be(tmp_path):
    main(["worksheet", "--out", str(tmp_path), "--count", "8", "--seed", "123456"])
    problem = Assignment.of(assigned(count="8", seed="123456", balanced=False)).problem

    def limits_in(name):
        text = soup((tmp_path / name).read_text("utf-8")).text
        return np.array(re.findall("S で (.+?)、A で (.+?)、Z で (.+?) まで", text), float)

    limits = limits_in("key.html")
    assert limits_in("marking.html").tolist() == [limits.max(axis=0).tolist()]
    assert limits.max() <= 0.05
    for number, stated in enumerate(limits, 1):
        steps = problem(number).steps()
        exact = {"S": steps.S.round(2), "A": steps.A.round(3), "Z": steps.Z.round(2)}
        for way in range(6):
            sheet = worked_sheet(problem(number), lambda ways, way=way: ways[way % len(ways)])
            off = [abs(sheet[name] - table).max() for name, table in exact.items()]
            assert (off <= stated + 1e-9).all()
