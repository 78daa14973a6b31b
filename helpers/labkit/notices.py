"""What a widget says when Python does not answer. Each host's style sheet shows its own advice."""

from ..language import prose, tr


def _advice(in_notebook: str, in_hall: str) -> str:
    return f'<span class="ac-in-notebook">{in_notebook}</span><span class="ac-in-hall">{in_hall}</span>'


def stopped(what: str) -> str:
    advice = _advice(
        tr(
            "動かすには、すべてのセルを実行してください（JupyterLab では 実行 → すべてのセルを実行、英語の表示なら Run → Run All Cells）。"
        ),
        tr("動かすには、ページを再読み込みしてください。"),
    )
    label = tr("セルを実行して、続きから動かす")
    return (
        f'<p class="ac-ended">{prose(what, advice)}<button class="ac-revive">{label}</button></p>'
    )


def notices() -> str:
    """Python cannot send these when they are due. So every frame of a board holds them, hidden."""
    advice = _advice(
        tr("実行中のセルがなければ、すべてのセルを実行し直してください。"),
        tr("返事がなければ、ページを再読み込みしてください。"),
    )
    waiting = prose(tr("Python の返事を待っています。"), advice)
    ended = stopped(tr("このラボは止まっています。"))
    return f'<div class="ac-notices" role="alert">{ended}<p class="ac-waiting">{waiting}</p></div>'
