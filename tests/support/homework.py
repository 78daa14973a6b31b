"""Set, work and hand in homework, through the calls that its pages make."""

import io
import json
import re
from base64 import b64decode

import numpy as np
import openpyxl
from bs4 import BeautifulSoup

from helpers.browser.page_api import serve
from tests.support import DATA

STORED_HOMEWORK = [
    stored
    for name in ("homework-v1.json", "homework-v2.json")
    for stored in json.loads((DATA / name).read_bytes())
]

STEPS = ["Q", "K", "V", "QKᵀ", "S", "A", "Z"]


def call(module, name, **request):
    """What a page gets back from Python: a result, or the reason for a refusal."""
    answer = json.loads(serve(module, name, json.dumps(request)))
    return answer.get("result") or answer["refusal"]


def soup(text):
    return BeautifulSoup(text, "html.parser")


def assigned(page="homework.html", **options):
    """A new homework's link to this page, or the reason why there is none."""
    usual = {"title": "Week 3", "count": "5", "seed": "1"}
    usual |= {"masked": False, "balanced": True, "graded": False}
    shown = call("homework", "teacher_link", site="https://a/", **usual | options)
    link = re.search(rf"{page}#set=([\w.-]+)", shown)
    return link[1] if link else shown


def screen(link, number, entries, step):
    """A student's page at one of the seven steps. Step 7 is the page that hands the work in."""
    work = {"link": link, "number": number, "entries": entries}
    return soup(call("homework", "student_sheet", **work, step=step, checked=True))


def solved(link, number, **slips):
    """The entries of a student who works from the matrices on screen, rounding on the way.

    Each step is a function of the tables so far. A slip takes the place of one of them.
    """

    def numbers(step, at):
        rows = screen(link, number, {}, step).select("table")[at].select("tr")
        return np.array([[float(cell.text) for cell in row.select("td")] for row in rows])

    X, W = numbers(0, 0), [numbers(at, 1) for at in range(3)]
    M = np.triu(np.full((3, 3), -np.inf), 1) if "S + M" in screen(link, number, {}, 4).text else 0
    ways = {
        **{name: lambda t, W=W: X @ W for name, W in zip("QKV", W, strict=True)},
        "QKᵀ": lambda t: t["Q"] @ t["K"].T,
        "S": lambda t: (t["QKᵀ"] / 2**0.5 + M).round(2),
        "A": lambda t: ((e := np.exp(t["S"]).round(2)) / e.sum(1, keepdims=True)).round(3),
        "Z": lambda t: (t["A"] @ t["V"]).round(2),
    }
    tables = {}
    for name in STEPS:
        tables[name] = slips.get(name.replace("ᵀ", ""), ways[name])({**tables, "X": X, "W": W})
    return {
        f"{name}:{i}:{j}": f"{value:g}"
        for name in STEPS
        for (i, j), value in np.ndenumerate(tables[name])
    }


def receipt(link, number, **slips):
    return screen(link, number, solved(link, number, **slips), 7).textarea.text


def report(pasted, link="", chosen=()):
    """The marking page's report, or its refusal."""
    answer = call("marking", "mark", pasted=pasted, link=link)
    if isinstance(answer, str):
        return soup(answer)
    while answer["done"] < answer["total"]:
        answer = call("marking", "go_on")
    return soup(call("marking", "report", chosen=chosen))


def marks(page):
    """By number, the seven signs of each receipt that is shown."""
    return {
        int(student.th.text): " ".join(
            "".join(cell.text for cell in row.select("td")[:7]) for row in student.select("tr")
        )
        for student in page.select("tbody")
    }


def workbook_of(chosen=()):
    """The lines of the last report's workbook, each by heading. No cell is a formula."""
    content = b64decode(call("marking", "saved", chosen=chosen)["content"])
    rows = list(openpyxl.load_workbook(io.BytesIO(content)).active)
    assert {cell.data_type for row in rows for cell in row} == {"s", "n"}
    headings, *lines = (["" if cell.value is None else cell.value for cell in row] for row in rows)
    return [dict(zip(headings, line, strict=True)) for line in lines]
