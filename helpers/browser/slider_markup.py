"""A `Panel`'s controls as native ones. static/cell.js reports each by its `data-knob`."""

from collections.abc import Mapping
from html import escape

from ..sliders.knobs import Grid, Knob


def _knob(knob: Knob) -> str:
    label = escape(knob.label)
    named = f'data-knob="{label}" aria-label="{label}" autocomplete="off"'
    if isinstance(knob.exact, bool):
        checked = " checked" if knob.position else ""
        return f'<label><input type="checkbox" {named}{checked}>{label}</label>'
    scale = f'min="{knob.low:g}" max="{knob.high:g}" step="{10.0 ** -(knob.places or 0):g}"'
    at = f"{knob.position:.15g}"
    return f'<label><span>{label}</span><b>{at}</b><input type="range" {named} {scale} value="{at}"></label>'


def sliders(controls: Mapping[str, object]) -> dict[str, str]:
    """The tabs, the grids behind them, which d_k may resize, and the other knobs."""
    grids = {escape(name): it for name, it in controls.items() if isinstance(it, Grid)}
    return {
        "tabs": "".join(f'<button type="button">{name}</button>' for name in grids),
        "grids": "".join(
            f'<div style="--columns:{min(it.columns, 4)}"{" hidden" if at else ""}>'
            f"{''.join(map(_knob, it.knobs))}</div>"
            for at, it in enumerate(grids.values())
        ),
        "knobs": "".join(_knob(it) for it in controls.values() if isinstance(it, Knob)),
    }
