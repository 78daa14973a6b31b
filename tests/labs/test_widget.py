"""A lab as an ipywidgets widget, and its model without one."""

import gc
import subprocess
import sys
import weakref

import ipywidgets as widgets

from helpers import labs
from tests.support import ROOT
from tests.support.board import pick, slide, status, use


def test_close_frees_a_lab():
    closed = {}
    for name in labs.__all__:
        lab = getattr(labs, name)()
        lab.close()
        assert lab.comm is None and lab.layout.comm is None
        closed[name] = weakref.ref(lab)
    del lab
    gc.collect()
    assert [name for name, reference in closed.items() if reference()] == []


def test_observers_hear_of_each_new_scene(tmp_path):
    lab, heard = labs.worked(), []
    assert widgets.VBox([lab]).children == (lab,)
    lab.save(tmp_path / "a.json")
    lab.observe(lambda change: heard.append(change.new["W_Q"][0, 1]), "scene")
    slide(lab, "W_Q", 1, 2, 0)
    pick(lab, "A:0:0")
    use(lab, "typed:W_Q:0:1", "refused")
    lab.load(tmp_path / "a.json")
    use(lab, "undo")
    assert heard == [0, 1, 0]


def test_an_observers_exception_shows_and_the_lab_goes_on():
    lab = labs.worked()
    lab.observe(lambda change: 1 / 0, "scene")
    slide(lab, "W_Q", 1, 2, 0)
    assert "「魚」をいちばん見ます（0.673）" in status(lab) and "ZeroDivisionError" in status(lab)
    lab.unobserve_all("scene")
    slide(lab, "W_Q", 1, 2, 1)
    assert "「魚」をいちばん見ます（0.894）" in status(lab) and "⚠" not in status(lab)


def test_every_model_runs_without_widgets_or_matplotlib():
    program = """
import sys
sys.modules.update(dict.fromkeys(["ipywidgets", "anywidget", "traitlets", "matplotlib"]))
import re
from helpers.labkit.model import Model
from helpers.labs.registry import LABS, spec_of
for name in LABS:
    model = Model(spec_of(name))
    before = model.markup
    if name == "tour":
        model.handle({"type": "turn", "value": "5"})
    elif name in ("writer", "broken"):
        model.handle({"type": "set", "control": "prompt", "value": "1"})
    else:
        control = re.search('type="range" data-control="(.*?)"', before)[1]
        model.handle({"type": "move", "control": control, "value": "4"})
    assert model.markup != before and not model.snapshot.view.error
    print(name)
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert sorted(output.split()) == labs.__all__
