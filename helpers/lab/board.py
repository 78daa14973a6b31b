"""A sheet as markup: live for the board, and plain for a notebook that has not been run."""

from html import escape

from ..draw.grid import Marks, grid
from ..draw.sheet import Panel, Sheet, View
from ..draw.show import Shown, remark
from ..draw.table import Table, plain_html
from ..draw.trace import trace
from ..language import N_, prose, tr
from .controls import button, flag

_HINT = N_("表の数字をクリックすると（キーボードでは矢印キーと Enter）、その計算がここに出ます。")


def notices() -> str:
    """Python cannot say these when they are due, so every frame has them and board.css shows one."""

    def notice(kind: str, what: str, in_notebook: str, in_hall: str) -> str:
        advice = f'<span class="ac-in-notebook">{in_notebook}</span><span class="ac-in-hall">{in_hall}</span>'
        return f'<p class="ac-{kind}">{prose(what, advice)}</p>'

    ended = notice(
        "ended",
        tr("このラボは止まっています。"),
        tr("動かすには、このセルをもう一度実行してください。"),
        tr("動かすには、ページを再読み込みしてください。"),
    )
    waiting = notice(
        "waiting",
        tr("Python の返事を待っています。"),
        tr("ほかのセルが実行中でなければ、このセルをもう一度実行してください。"),
        tr("返事がなければ、ページを再読み込みしてください。"),
    )
    return f'<div class="ac-notices" role="alert">{ended}{waiting}</div>'


def traced(sheet: Sheet, view: View, start: Sheet | None) -> tuple[str, Marks]:
    """The picked number's arithmetic, and the marks that go with it."""
    if not sheet.holds(view.pick):
        return f'<span class="ac-note">{tr(_HINT)}</span>', Marks(None, (), start)
    formula, sources = trace(sheet, view.pick)
    return formula, Marks(view.pick, sources, start)


def results(sheet: Sheet, view: View, marks: Marks) -> str:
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


def note(text: str, view: View) -> str:
    """The last event's message if it left one, and otherwise `text`."""
    if view.error:
        return f'<div class="ac-message ac-error">⚠ {escape(view.message)}</div>'
    return f'<div class="ac-message">{escape(view.message or text)}</div>'


def first_frame(title: str, sheet: Sheet, note: str, lab: str, link: str) -> Shown:
    """The lab's tables, for GitHub, for nbval and for a notebook that has not been run.

    The web edition puts the live `lab` in their place, and opens `link` in it.
    """
    tables = "".join(plain_html(table) for table in sheet.results)
    invitation = tr(
        "ラボ「{title}」の最初の画面です。ノートブックを実行すると、スライダーで動かせます。",
        title=title,
    )
    lines = filter(None, [invitation, sheet.headline, note])
    html = f'<div data-first-frame="{lab}" data-link="{link}">{remark("note", *lines).html}{tables}</div>'
    return Shown(html, tr("ラボ「{title}」", title=title))
