"""What docs/architecture.md says of the code's shape, and of adding a lab."""

import ast
import re
import shutil
import subprocess
import sys

from helpers.labs.registry import LABS
from tests.support import ROOT

PACKAGE = ROOT / "helpers"
GUIDE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
# Each room of the package may import only from those before it.
ROOMS = [
    *("version", "language", "formula", "maths", "book", "experiments", "files", "realmodel"),
    *(
        "draw",
        "lesson",
        "figures",
        "classroom",
        "labkit",
        "sliders",
        "labs",
        "browser",
        "site",
        "jupyter",
        "cli",
    ),
]


def imports(path):
    """The full name of each module or name that the file imports, anywhere."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, [*base, node.module, alias.name]))


def test_a_room_imports_only_those_listed_before_it():
    rooms = {
        path: path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for path in PACKAGE.rglob("*.py")
    }
    assert set(rooms.values()) - {"__init__", "__main__"} == set(ROOMS)
    for path, room in rooms.items():
        used = {name.split(".")[1] for name in imports(path) if name.startswith("helpers.")}
        if room in ROOMS:
            assert used <= set(ROOMS[: ROOMS.index(room) + 1]), path


def test_the_core_imports_only_numpy():
    assert {name.split(".")[0] for name in imports(PACKAGE / "formula.py")} == {"numpy"}


def test_no_style_script_or_shared_part_names_a_lab():
    paths = [path for path in PACKAGE.rglob("*") if path.suffix in (".css", ".js")]
    paths += (PACKAGE / "labkit").rglob("*.py")
    names = "|".join(LABS.keys() - {"naive", "cross", "heads"})  # those are kinds of scene too
    naming = re.compile(f'"({names})"|data-lab=')
    found = [path.name for path in paths if naming.search(path.read_text("utf-8"))]
    assert len(paths) > 20 and found == []


def test_a_lab_is_one_file_and_one_line(tmp_path):
    module, line = re.findall(r"```python\n(.*?)```", GUIDE, re.S)
    shutil.copytree(PACKAGE, tmp_path / "helpers")
    (tmp_path / "helpers/labs/squares_lab.py").write_text(module, encoding="utf-8")
    registry = tmp_path / "helpers/labs/registry.py"
    registry.write_text(registry.read_text("utf-8").replace("LABS = {", "LABS = {" + line), "utf-8")
    program = f"""import os, sys; sys.path.append({str(ROOT)!r})
os.environ["ATTENTION_SITE"] = "http://a/"
from tests.support.board import cells, send
from tests.support.links import opened, url
from helpers import labs
send(lab := labs.squares(), "move", control="x", value="-3")
print(cells(opened("squares", url(lab)))["y", 0, 0])"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).strip() == b"9"
