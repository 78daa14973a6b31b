"""Typeset every lab's LaTeX export, and fail on an error or an overfull line.

`python -m tools.typeset OUT` needs uplatex and dvipdfmx (Debian: texlive-lang-japanese).
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from helpers import realmodel
from helpers.labkit.model import Model
from helpers.labkit.parts.exports import exported
from helpers.labs.registry import LABS, spec_of


def models() -> Iterator[Model[Any]]:
    """Each lab as it opens, the real model on each sentence, and the widest tables."""
    for name in sorted(LABS.keys() - {"tour"}):  # the tour exports nothing
        yield Model(spec_of(name))
    for number in range(len(realmodel.sentences())):
        model = Model(spec_of("real_model"))
        model.handle({"type": "set", "control": "text", "value": number})
        yield model
    tokens = ["長" * 1000, "W" * 1000, r"\end{a}%$_#&~^", *"猫は魚を見つけた。"]
    yield Model(spec_of("mask", tokens=tokens, X=np.random.default_rng(0).normal(0, 30, (12, 8))))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    body = "\n\\clearpage\n".join(
        exported(model.snapshot.sheet, "tex").decode() for model in models()
    )
    start = r"\documentclass[uplatex,a4paper]{jsarticle}\usepackage{amsmath}\begin{document}"
    (folder / "tables.tex").write_text(f"{start}\n{body}\\end{{document}}\n", encoding="utf-8")
    for command in (["uplatex", "-interaction=batchmode", "tables"], ["dvipdfmx", "-q", "tables"]):
        subprocess.run(command, cwd=folder, check=True)
    log = (folder / "tables.log").read_text(encoding="utf-8", errors="replace")
    faults = re.findall("^(?:Overfull|Missing character).*", log, re.M)
    print(f"{body.count(r'begin{array}')} arrays in {folder / 'tables.pdf'}")
    sys.exit("\n".join(faults) or None)
