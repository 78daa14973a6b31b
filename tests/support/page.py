"""Use a lab in a real browser."""

import re
from contextlib import contextmanager, nullcontext
from itertools import cycle

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.board import selector_of
from tests.support.lesson import LESSONS
from tools.browser import bring_into_view, centre

expect.set_options(timeout=20_000)


WORKED = "8_06_worked_example.html"
SETUP = """import ipywidgets, numpy as np, helpers
from helpers import labs
ipywidgets.Widget.close_all()
helpers.set_language("ja")
"""


@contextmanager
def showing(jupyter, *cells, setup="", fresh=False):
    """The labs that these cells show, one each, once all are live.

    The tests share one window. One that saves the notebook or alters the page asks for a `fresh` one.
    """
    jupyter.problems.clear()
    sources = (SETUP + setup, *cells)
    with (
        jupyter.notebook(jupyter.write(*sources)) if fresh else nullcontext(jupyter.rerun(*sources))
    ) as page:
        expect(page.locator(".attention-lab[data-live]")).to_have_count(len(cells))
        labs = page.locator(".attention-lab")
        bring_into_view(labs.first)
        yield labs
        assert jupyter.problems == []


def follow_the_notice(notice):
    """Choose the menu item that the notice names."""
    expect(notice).to_contain_text("→", use_inner_text=True)
    for item in re.search(r"(\w+) → (\w[\w ]+)", notice.inner_text(), re.ASCII).groups():
        labels = notice.page.locator(".lm-MenuBar-itemLabel, .lm-Menu-itemLabel")
        labels.filter(has_text=re.compile(f"^{item}$"), visible=True).click()


def live(page, name="worked"):
    """A lab of the web edition, once Python has arrived."""
    lab = page.locator(f'.attention-lab[data-lab="{name}"]')
    expect(lab).to_have_attribute("data-live", "", timeout=120_000)
    return lab


def cell(lab, name):
    return lab.locator(f'td[data-cell="{name}"]')


def slider(lab, name):
    return lab.locator(f'input[type=range][data-control="{name}"]')


def named(lab, name):
    """A lab's control, named as in board.py."""
    return lab.locator(selector_of(name))


def button(lab, name):
    return lab.get_by_role("button", name=name, exact=True)


def headline(lab):
    return lab.locator(".ac-headline")


def pull(handle, dx, dy=0, *, release=True, start=(0, 0)):
    """Drag with the mouse, starting `start` pixels off the handle's centre."""
    mouse, (x, y) = handle.page.mouse, centre(handle)
    mouse.move(x + start[0], y + start[1])
    mouse.down()
    mouse.move(x + start[0] + dx, y + start[1] + dy, steps=6)
    if release:
        mouse.up()


def swipe(handle, dx, dy):
    """Drag with a finger."""
    screen, (x, y) = handle.page.context.new_cdp_session(handle.page), centre(handle)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 10, "touchEnd"]):
        points = [] if step > 10 else [{"x": x + dx * step / 10, "y": y + dy * step / 10}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def violations(page, context):
    """What axe-core finds inaccessible in the elements that this selector matches."""
    results = Axe().run(page, context=context)
    return [
        (rule["id"], node["html"][:120])
        for rule in results.response["violations"]
        for node in rule["nodes"]
    ]


def from_menu(lab, control):
    """That control, after the one press that brings it out, if it waits in the menu or under the rest."""
    if not control.is_visible():
        is_on_desk = control.count() and control.evaluate("e => Boolean(e.closest('.ac-desk'))")
        lab.locator(f'[data-action="{"more" if is_on_desk else "menu"}"]').click()
        expect(control).to_be_visible()
    return control


def press_tables(lab):
    lab.locator('[data-view="tables"]').click()
    expect(lab).to_have_attribute("data-showing", "tables")
    return lab


ROWS = """output => [...output.querySelectorAll(".result table")].map((table) =>
  [...table.tBodies[0].rows].map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent)))"""


def code_cells(page, address):
    """Open a lesson's two editable cells: the formula's and the exercise's."""
    page.goto(address)
    for summary in page.locator(".coding > summary").all():
        summary.click()
    expect(cells := page.locator("[data-editable]:enabled")).to_have_count(2)
    return cells.all()


def settled(cell):
    expect(cell).to_have_attribute("data-state", "idle", timeout=120_000)
    return cell.locator("output")


def result_tables(cell):
    return settled(cell).evaluate(ROWS)


def in_turns(*languages):
    """Each lesson's name with one language. Starting Python on a page takes seconds, so the tests
    that visit every lesson share out the two editions."""
    return list(zip((path.stem for path in LESSONS), cycle(languages)))


def store_on_device(page, site, record):
    """Leave a record in the browser's storage, as an earlier visit would have."""
    page.goto(f"{site.url}licences.html")
    page.evaluate("text => localStorage.setItem('attention-companion /class/site/', text)", record)


def fill_storage(page):
    """Leave no room in either of the browser's stores."""
    page.evaluate("""() => {
        for (const storage of [localStorage, sessionStorage]) {
            let filler = "";
            for (let size = 2 ** 23; size >= 1; size /= 2) {
                try {
                    storage.setItem("filler", filler + "x".repeat(size));
                    filler += "x".repeat(size);
                } catch {}
            }
        }
    }""")
