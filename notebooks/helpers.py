"""Lets `import helpers` in these notebooks find the package one folder up, with no install."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_here = Path(__file__).resolve().parent
_elsewhere = [entry for entry in sys.path if not Path(entry).resolve().is_relative_to(_here)]
_spec = PathFinder.find_spec("helpers", [str(_here.parent), *_elsewhere])
if _spec is None or _spec.loader is None:
    raise ImportError(
        "notebooks フォルダは、helpers フォルダと同じ場所に置いたまま使ってください。 / Keep the notebooks folder beside the helpers folder."
    )
sys.modules["helpers"] = module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["helpers"])
