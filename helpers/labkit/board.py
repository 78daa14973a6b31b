"""A lab as the markup of its board."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from ..draw.grid import Marks
from ..draw.pen import Pen
from ..draw.placing import overview, placed_tables
from ..draw.sheet import Sheet, Step, View
from ..draw.symbols import typeset
from ..draw.table import Table
from ..language import N_, prose, spoken, tr
from .elements import button, flag
from .notices import notices
from .spec import Slots, Snapshot

_HINT = N_("Select any number to see how it was worked out.")


def _tabs(sheet: Sheet, step: Step, marks: Marks) -> str:
    def tab(table: Table) -> str:
        attributes = f'class="{marks.summary(table)}" {flag("pressed", table is step.result)}'
        return button("panel", table.tab or table.key, table.key, attributes)

    label = tr("Table to show")
    tabs = "".join(map(tab, sheet.results))
    return f'<div class="ac-tabs" role="group" aria-label="{label}">{tabs}</div>'


def _picture(sheet: Sheet, marks: Marks, *, still: bool) -> str:
    pen = Pen(sheet.tables, marks.pick, frozenset(marks.sources), still=still)
    sheet.picture(pen)
    return pen.on_board()


def _message(text: str, view: View, style: str = "", controls: str = "") -> str:
    """The last event's message if it left one, and otherwise `text`."""
    if view.error:
        # Any lines after the first quote the reader's code, where d_k is a name and not a symbol.
        lead, _, code = escape(view.message).partition("\n")
        code = code and f' <samp style="font:inherit">{code}</samp>'
        return f'<div class="ac-message ac-error ac-urgent">⚠ {lead}{code}{controls}</div>'
    return f'<div class="ac-message {style}">{escape(view.message or text)}{controls}</div>'


@dataclass(frozen=True)
class Frame:
    """The drawn pieces of a board. Drawing may fail, but putting the pieces together does not."""

    sheet: Sheet
    results: str  # the picture or the tables
    across: bool  # whether the results need the board's whole width
    plane: str
    formula: str
    slots: Slots


def slots_of(lab: Snapshot[Any]) -> Slots:
    slots: Slots = defaultdict(str)
    for part in lab.parts:
        for slot, text in part.show(lab).items():
            if slot != "status" or not slots[slot]:
                slots[slot] += text
    return slots


def frame(lab: Snapshot[Any]) -> Frame:
    sheet, marks = lab.sheet, lab.trace.marks
    if lab.view.showing == "tables":
        step = sheet.step(lab.view.panel)
        whole = overview(sheet, step)
        results = placed_tables(sheet, step, whole, marks, _tabs(sheet, step, marks))
        across = whole.is_wide
    else:
        results = _picture(sheet, marks, still=lab.spec.guided)
        across = False
    plane = sheet.plane() if sheet.plane else ""
    return Frame(sheet, results, across, plane, lab.trace.formula, slots_of(lab))


def _full_screen() -> str:
    fill, leave = tr("Full screen"), tr("Exit full screen")
    return f'<button data-action="fullscreen"><span>{fill}</span><span>{leave}</span></button>'


def _drawer(content: str, view: View) -> str:
    """An open drawer may cover the board's message, so it repeats it."""
    return f'<div class="ac-drawer">{content}{_message("", view) if content else ""}</div>'


def _toolbar(slots: Slots, view: View) -> str:
    showing = "" if slots["form"] else view.showing
    views = "".join(
        button("view", label, name, f'data-view="{name}" {flag("pressed", showing == name)}')
        for name, label in (("picture", tr("Picture")), ("tables", tr("Tables")))
    )
    label = tr("Menu")
    expanded = flag("expanded", view.drawer in ("menu", "files"))
    opener = button("menu", "⋯", "", f'aria-label="{label}" {expanded}')
    menu = f'<div class="ac-drawer" hidden>{slots["menu"]}</div>'
    if view.drawer == "menu":
        menu = _drawer(slots["menu"], view)
    return (
        f'<div class="ac-toolbar">{views}{slots["toolbar"]}{_full_screen()}{opener}{menu}'
        f"{_drawer(slots['files'] + slots['drawer'], view)}</div>"
    )


def _status(frame: Frame, view: View) -> str:
    """News sticks to the bottom of the screen (ac-urgent), unless a formula is there already."""
    slots = frame.slots
    news = (view.message or slots["status"]) and not view.traced
    style = "ac-urgent" if news or slots["pending"] else "ac-quiet"
    text = prose(slots["status"] or slots["state"], slots["remark"])
    finding = prose(frame.sheet.headline, slots["headline"])
    headline = f'<b class="ac-headline">{escape(finding)}</b>'
    return f'<div role="status">{headline} {_message(text, view, style, slots["pending"])}</div>'


def _trace(frame: Frame, view: View) -> str:
    """The formula of the picked number. One that the reader asked for sticks to the screen."""
    if not frame.formula:
        return f'<div class="ac-trace" aria-live="polite"><span class="ac-note">{tr(_HINT)}</span></div>'
    label = tr("Close the formula")
    close = button("untrace", "✕", "", f'aria-label="{label}"') if view.traced else ""
    sticks = view.traced and not view.error and not frame.slots["pending"]
    classes = "ac-trace ac-urgent" if sticks else "ac-trace"
    return f'<div class="{classes}" aria-live="polite">{close}{frame.formula}{frame.slots["offers"]}</div>'


def _ringed(controls: str, names: Sequence[str]) -> str:
    """Marks the controls that a card asks for: "d_k", "W_Q", its row "W_Q:2", "tip:W_Q:2", or a cell."""
    for name in names:
        if name.startswith("tip:"):
            attribute = f' data-drag="{name.removeprefix("tip:")}"'
        else:
            attribute = rf' data-(control|action|matrix|cell)="{name}(:\d+)?"'
        controls = re.sub(attribute, r"\g<0> data-ring", controls)
    return controls


def _guided(frame: Frame, view: View) -> str:
    slots = frame.slots
    return (
        f'<div class="ac-toolbar"><p>{slots["title"]}</p>{slots["toolbar"]}{_full_screen()}'
        f"{_drawer(slots['drawer'], view)}</div>"
        f'{_status(frame, view)}<div class="ac-results">{frame.results}</div>'
        f'<div class="ac-desk">{frame.plane}<div class="ac-knobs">{slots["knobs"]}</div></div>'
        f'<p class="ac-story">{slots["story"]}</p><div class="ac-onward">{slots["navigation"]}</div>'
    )


def _explored(frame: Frame, view: View) -> str:
    slots = frame.slots
    more, fewer = tr("More controls ⌄"), tr("Fewer controls ⌃")
    desk = (
        f'{slots["tabs"]}{frame.plane}{slots["editor"]}<div class="ac-knobs">{slots["knobs"]}</div>'
        f'<button data-action="more"><span>{more}</span><span>{fewer}</span></button>'
    )
    return (
        f'{_toolbar(slots, view)}{_status(frame, view)}<div class="ac-results">{frame.results}</div>'
        f'{slots["quiz"]}<div class="ac-desk{" ac-asking" if view.ringed else ""}">{_ringed(desk, view.ringed)}</div>'
        f'{_trace(frame, view)}<div class="ac-history ac-group">{slots["history"]}</div>'
    )


def _filled_in(frame: Frame, view: View) -> str:
    slots, title = frame.slots, tr("Work it out by hand")
    return (
        f'{_toolbar(slots, view)}<div role="status"><b class="ac-headline">{title}</b>{_message("", view)}</div>'
        f'{slots["form"]}<div class="ac-history ac-group">{slots["history"]}</div>'
    )


def markup(frame: Frame, lab: Snapshot[Any]) -> str:
    classes = ["ac-board", "ac-across" if frame.across else "ac-beside"]
    if lab.view.gliding:
        classes.append("ac-gliding")
    if lab.spec.guided:
        classes.append("ac-guided")
    tick = ""
    if lab.ticker:
        tick = f'data-tick="{lab.view.ticks}" data-pause="{lab.ticker.pause(lab)}"'
    silence = "" if lab.spec.web else notices()
    layout = _filled_in if frame.slots["form"] else _guided if lab.spec.guided else _explored
    body = layout(frame, lab.view)
    words = (*lab.shown_scene.tokens, *lab.shown_scene.queries) if lab.spec.scene_access else ()
    body = typeset(body, words)
    return f'<div class="{" ".join(classes)}" lang="{spoken()}" {tick}>{silence}{body}</div>'


def dock(frame: Frame, view: View) -> str:
    """The lab's editor alone, for following.js to keep in reach. It is empty unless the lab leads a lesson."""
    slots = frame.slots
    if not slots["dock"]:
        return ""
    fold, unfold = tr("Hide ⌄"), tr("Sliders ⌃")
    body = (
        f'<div class="ac-docked">{slots["dock"]}'
        f"<button data-fold><span>{fold}</span><span>{unfold}</span></button></div>"
        f"{slots['tabs']}{slots['d_k']}{slots['editor']}{_message('', view)}"
    )
    return f'<div class="ac-board ac-beside" lang="{spoken()}">{typeset(body)}</div>'
