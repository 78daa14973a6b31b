"""A `Panel`'s controls as the browser's own inputs. static/cell.js reports each by its `data-knob`."""

from collections.abc import Mapping
from html import escape

from ..sliders.knobs import Grid, Knob


def _knob(knob: Knob) -> str:
    label = escape(knob.caption)
    named = f'data-knob="{escape(knob.label)}" aria-label="{label}" autocomplete="off"'
    if isinstance(knob.exact, bool):
        checked = " checked" if knob.position else ""
        return f'<label><input type="checkbox" {named}{checked}>{label}</label>'
    scale = f'min="{knob.low:g}" max="{knob.high:g}" step="{10.0 ** -(knob.places or 0):g}"'
    value = f"{knob.position:.15g}"
    return f'<label><span>{label}</span><b>{value}</b><input type="range" {named} {scale} value="{value}"></label>'


def sliders(controls: Mapping[str, object]) -> dict[str, str]:
    """The markup in three parts, so that moving d_k can redraw the grids alone."""
    tabs = grids = knobs = ""
    for name, control in controls.items():
        if isinstance(control, Grid):
            hidden = " hidden" if grids else ""  # only the first grid shows
            entries = "".join(map(_knob, control.knobs))
            tabs += f'<button type="button">{escape(name)}</button>'
            grids += f'<div style="--columns:{min(control.columns, 4)}"{hidden}>{entries}</div>'
        elif isinstance(control, Knob):
            knobs += _knob(control)
    return {"tabs": tabs, "grids": grids, "knobs": knobs}
