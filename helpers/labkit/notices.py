"""What a widget says when Python does not answer. Each host's style sheet shows its own advice."""

from ..language import prose, tr


def _advice(in_notebook: str, in_hall: str) -> str:
    return f'<span class="ac-in-notebook">{in_notebook}</span><span class="ac-in-hall">{in_hall}</span>'


def stopped(what: str) -> str:
    advice = _advice(
        tr("To start it, run all the cells (in JupyterLab, Run → Run All Cells)."),
        tr("Reload the page to restart it."),
    )
    label = tr("Run the cells and carry on")
    return (
        f'<p class="ac-ended">{prose(what, advice)}<button class="ac-revive">{label}</button></p>'
    )


def notices() -> str:
    """Python cannot send these when they are due. So every frame of a board holds them, hidden."""
    advice = _advice(
        tr("If no cell is running, run all the cells again."),
        tr("If nothing happens, reload the page."),
    )
    waiting = prose(tr("Waiting for Python."), advice)
    ended = stopped(tr("This lab has stopped."))
    return f'<div class="ac-notices" role="alert">{ended}<p class="ac-waiting">{waiting}</p></div>'
