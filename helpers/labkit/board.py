"""A lab as markup: live for the board, and plain for a notebook that has not been run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from ..draw.grid import Marks
from ..draw.pen import Pen
from ..draw.placing import is_wide, placed_tables
from ..draw.sheet import Sheet, Step, View
from ..draw.show import Shown, remark
from ..draw.table import Table, plain_html
from ..language import N_, prose, spoken, tr
from .elements import button, flag
from .spec import Slots, Snapshot

RUN_ALL = N_("動かすには、メニューの Run → Run All Cells を選んでください。")
_HINT = N_("数字を押すと、その計算が出ます。")


def _notices() -> str:
    """Python cannot say these when they are due, so every frame has them and board.css shows one."""

    def notice(kind: str, what: str, in_notebook: str, in_hall: str) -> str:
        advice = f'<span class="ac-in-notebook">{in_notebook}</span><span class="ac-in-hall">{in_hall}</span>'
        return f'<p class="ac-{kind}">{prose(what, advice)}</p>'

    ended = notice(
        "ended",
        tr("このラボは止まっています。"),
        tr(RUN_ALL),
        tr("動かすには、ページを再読み込みしてください。"),
    )
    waiting = notice(
        "waiting",
        tr("Python の返事を待っています。"),
        tr("ほかのセルが実行中でなければ、メニューの Run → Run All Cells を選んでください。"),
        tr("返事がなければ、ページを再読み込みしてください。"),
    )
    return f'<div class="ac-notices" role="alert">{ended}{waiting}</div>'


def _tables(sheet: Sheet, step: Step, marks: Marks) -> str:
    def tab(table: Table) -> str:
        attributes = f'class="{marks.summary(table)}" {flag("pressed", table is step.result)}'
        return button("panel", table.tab or table.key, table.key, attributes)

    label = tr("表示する表")
    tabs = f'<div class="ac-tabs" role="group" aria-label="{label}">{"".join(map(tab, sheet.results))}</div>'
    return placed_tables(sheet, step, marks, tabs)


def _picture(sheet: Sheet, marks: Marks, *, still: bool) -> str:
    sheet.picture(pen := Pen(sheet.tables, marks.pick, frozenset(marks.sources), still=still))
    return pen.on_board()


def _note(text: str, view: View, style: str = "", controls: str = "") -> str:
    """The last event's message if it left one, and otherwise `text`."""
    if view.error:
        return (
            f'<div class="ac-message ac-error ac-urgent">⚠ {escape(view.message)}{controls}</div>'
        )
    return f'<div class="ac-message {style}">{escape(view.message or text)}{controls}</div>'


@dataclass(frozen=True)
class Frame:
    """All of a board that takes drawing, and so may fail."""

    sheet: Sheet
    results: str
    across: bool  # whether they want the whole width
    plane: str
    formula: str
    slots: Slots


def frame(lab: Snapshot[Any]) -> Frame:
    slots: Slots = defaultdict(str)
    for part in lab.parts:
        for slot, text in part.show(lab).items():
            slots[slot] = (slots[slot] or text) if slot == "status" else slots[slot] + text
    (formula, marks), sheet = lab.trace, lab.sheet
    step, tables = sheet.step(lab.view.panel), lab.view.showing == "tables"
    results = (
        _tables(sheet, step, marks) if tables else _picture(sheet, marks, still=lab.spec.guided)
    )
    plane = sheet.plane() if sheet.plane else ""
    return Frame(sheet, results, tables and is_wide(sheet, step), plane, formula, slots)


def _full_screen() -> str:
    fill, leave = tr("全画面"), tr("全画面をやめる")
    return f'<button data-action="fullscreen"><span>{fill}</span><span>{leave}</span></button>'


def _toolbar(slots: Slots, view: View) -> str:
    views = (
        button("view", label, name, f'data-view="{name}" {flag("pressed", view.showing == name)}')
        for name, label in (("picture", tr("図解")), ("tables", tr("表")))
    )
    more = tr("メニュー")
    opened, drawer = view.drawer == "menu", slots["drawer"] + slots["files"]
    return (
        f'<div class="ac-toolbar">{"".join(views)}{slots["toolbar"]}{_full_screen()}'
        + button(
            "menu",
            "⋯",
            "",
            f'aria-label="{more}" {flag("expanded", view.drawer in ("menu", "files"))}',
        )
        + f'<div class="ac-drawer"{"" if opened else " hidden"}>{slots["menu"]}{_note("", view) if opened else ""}</div>'
        f'<div class="ac-drawer">{drawer and drawer + _note("", view)}</div></div>'
    )


def _status(frame: Frame, view: View) -> str:
    """The message stays in sight while it has news, unless a formula does."""
    slots = frame.slots
    news = (view.message or slots["status"]) and not view.traced
    style = "ac-urgent" if news or slots["pending"] else "ac-quiet"
    note = _note(
        prose(slots["status"] or slots["state"], slots["remark"]), view, style, slots["pending"]
    )
    return (
        f'<div role="status"><b class="ac-headline">{escape(frame.sheet.headline)}</b> {note}</div>'
    )


def _foot(frame: Frame, view: View) -> str:
    traced, label = view.traced and frame.formula, tr("式を閉じる")
    close = button("untrace", "✕", "", f'aria-label="{label}"') if traced else ""
    trace = (
        frame.formula + frame.slots["offers"]
        if frame.formula
        else f'<span class="ac-note">{tr(_HINT)}</span>'
    )
    return (
        f'<div class="ac-trace{" ac-urgent" if traced and not (view.error or frame.slots["pending"]) else ""}">{close}{trace}</div>'
        f'<div class="ac-history ac-group">{frame.slots["history"]}</div>'
    )


def _ringed(controls: str, names: Sequence[str]) -> str:
    """A name is that of a control, a matrix or one of its rows, or `tip:` and an arrow's."""
    for name in names:
        kind, name = (
            ("drag", name[4:]) if name.startswith("tip:") else ("(control|action|matrix)", name)
        )
        column = r"(:\d+)?" if kind != "drag" else ""
        controls = re.sub(rf' data-{kind}="{name}{column}"', r"\g<0> data-ring", controls)
    return controls


def _guided(frame: Frame, view: View) -> str:
    slots = frame.slots
    return (
        f'<div class="ac-toolbar"><p>{slots["title"]}</p>{slots["toolbar"]}{_full_screen()}'
        f'<div class="ac-drawer">{slots["drawer"] and slots["drawer"] + _note("", view)}</div></div>'
        f'{_status(frame, view)}<div class="ac-results">{frame.results}</div>'
        f'<div class="ac-desk">{frame.plane}<div class="ac-knobs">{slots["knobs"]}</div></div>'
        f'<p class="ac-story">{slots["story"]}</p><div class="ac-onward">{slots["turning"]}</div>'
    )


def _explored(frame: Frame, view: View) -> str:
    slots = frame.slots
    desk = (
        f'{slots["tabs"]}{frame.plane}{slots["editor"]}<div class="ac-knobs">{slots["knobs"]}</div>'
    )
    return (
        f'{_toolbar(slots, view)}{_status(frame, view)}<div class="ac-results">{frame.results}</div>'
        f'{slots["quiz"]}<div class="ac-desk">{_ringed(desk, view.ringed)}</div>{_foot(frame, view)}'
    )


def markup(frame: Frame, lab: Snapshot[Any]) -> str:
    view, guided = lab.view, lab.spec.guided
    tick = f'data-tick="{view.ticks}" data-pause="{lab.ticker.pause(lab)}"' if lab.ticker else ""
    classes = f"ac-board ac-{'across' if frame.across else 'beside'}{' ac-gliding' * view.gliding}"
    return (
        f'<div class="{classes}{" ac-guided" if guided else ""}" lang="{spoken()}" {tick}>'
        f"{'' if lab.spec.web else _notices()}{(_guided if guided else _explored)(frame, view)}</div>"
    )


def first_frame(title: str, frame: Frame) -> Shown:
    """The lab's tables, for GitHub, for nbval and for a notebook that has not been run."""
    tables = "".join(plain_html(table) for table in frame.sheet.results)
    invitation = tr(
        "ラボ「{title}」の最初の画面です。ノートブックを実行すると、スライダーで動かせます。",
        title=title,
    )
    lines = filter(None, [invitation, frame.sheet.headline, frame.slots["remark"]])
    return Shown(remark("note", *lines).html + tables, tr("ラボ「{title}」", title=title))
