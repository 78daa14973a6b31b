"""A lab as markup: live for the board, and plain for a notebook that has not been run."""

from collections import defaultdict
from dataclasses import dataclass
from html import escape
from typing import Any

from ..draw.grid import Marks, grid
from ..draw.palette import css_variables
from ..draw.sheet import Panel, Sheet, View
from ..draw.show import Shown, remark
from ..draw.table import Table, plain_html
from ..language import N_, prose, spoken, tr
from .elements import button, flag
from .plan import Now, Slots

RUN_ALL = N_("動かすには、メニューの Run → Run All Cells を選んでください。")
_HINT = N_("表の数字をクリックすると（キーボードでは矢印キーと Enter）、その計算がここに出ます。")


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


def _results(sheet: Sheet, view: View, marks: Marks) -> str:
    """The panels and their tabs. Each is classed by when it may show; board.css does the rest."""
    chosen = [view.panel] if view.panel in sheet.panels.keys() - sheet.main else sheet.main
    beside = view.beside if view.beside in sheet.panels.keys() - sheet.main else sheet.beside
    parts = {"ac-main": sheet.main, "ac-beside": [beside], "ac-chosen": chosen}
    possible = {"large": [*sheet.main, beside, *chosen], "huge": chosen}.get(
        sheet.room, sheet.panels
    )

    def turn(panel: Panel) -> str:
        return " ".join(["ac-turn", *(name for name, keys in parts.items() if panel.key in keys)])

    def tab(panel: Panel) -> str:
        summary = marks.summary(panel) if isinstance(panel, Table) else ""
        attributes = f'class="{turn(panel)}{summary}" {flag("pressed", panel.key in chosen)}'
        return button("panel", panel.tab or panel.key, panel.key, attributes)

    def body(panel: Panel) -> str:
        if panel.key not in possible:
            return "<div hidden></div>"
        content = grid(panel, marks) if isinstance(panel, Table) else panel.draw()
        return f'<div class="ac-panel {turn(panel)}">{content}</div>'

    lines = "".join(f'<div class="ac-line">{"".join(map(body, row))}</div>' for row in sheet.rows)
    label = tr("表示する表")
    return (
        f'<div class="ac-tabs" role="group" aria-label="{label}">{"".join(map(tab, sheet.panels.values()))}</div>'
        f'<div class="ac-results">{lines}</div>'
    )


def _note(text: str, view: View) -> str:
    """The last event's message if it left one, and otherwise `text`."""
    if view.error:
        return f'<div class="ac-message ac-error">⚠ {escape(view.message)}</div>'
    return f'<div class="ac-message">{escape(view.message or text)}</div>'


@dataclass(frozen=True)
class Frame:
    """All of a board that takes drawing, and so may fail."""

    sheet: Sheet
    results: str
    formula: str
    slots: Slots


def frame(now: Now[Any]) -> Frame:
    slots: Slots = defaultdict(str)
    for part in now.parts:
        for slot, text in part.show(now).items():
            slots[slot] = (slots[slot] or text) if slot == "status" else slots[slot] + text
    formula, marks = now.traced
    formula = formula or f'<span class="ac-note">{tr(_HINT)}</span>'
    return Frame(now.sheet, _results(now.sheet, now.view, marks), formula, slots)


def markup(frame: Frame, now: Now[Any]) -> str:
    sheet, slots, view = frame.sheet, frame.slots, now.view
    tick = f'data-tick="{view.ticks}" data-pause="{now.ticker.pause(now)}"' if now.ticker else ""
    drawer = slots["drawer"] + slots["files"]
    fill, leave = tr("全画面"), tr("全画面をやめる")
    classes = " ".join(
        filter(
            None,
            ["ac-board", slots["editor"] and "ac-matrix", sheet.layout and f"ac-{sheet.layout}"],
        )
    )
    return (
        f'<div class="{classes}" lang="{spoken()}" data-room="{sheet.room}" {tick} style="{css_variables()}">'
        f'{"" if now.plan.web else _notices()}<div class="ac-toolbar">{slots["presets"]}{slots["history"]}'
        f'<span class="ac-group">{slots["steps"]}</span>{slots["menus"]}'
        f'<div class="ac-drawer">{drawer and drawer + _note("", view)}</div>'
        f'<button data-action="fullscreen"><span>{fill}</span><span>{leave}</span></button></div>'
        f'<div class="ac-controls"><div class="ac-knobs">{slots["knobs"]}</div>{slots["editor"]}'
        f'<div class="ac-quiz">{slots["quiz"]}</div></div>{frame.results}'
        f'<div role="status"><b class="ac-headline">{escape(sheet.headline)}</b> {_note(prose(slots["status"], slots["remark"]), view)}</div>'
        f'<div class="ac-trace">{frame.formula}{slots["offers"]}</div></div>'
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
