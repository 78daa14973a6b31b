"""The Python that a browser downloads: Pyodide, numpy, segno, chardet, XlsxWriter and this package."""

import gzip
import io
import json
import lzma
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from ..files.shipped import PACKAGE
from ..language import LANGUAGES, tr
from ..realmodel.extract import path_of
from ..realmodel.gpt import extract
from .packages import (
    CHARDET,
    NUMPY,
    PYODIDE,
    SEGNO,
    XLSXWRITER,
    Files,
    Package,
    files_of,
    run,
    unzipped,
)

_UNUSED = re.compile(r"/(tests|f2py|include|_examples|_pyinstaller)/|\.(pyi|pxd|a)$|\.dist-info/")


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """A zip without dates, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def files_in(folder: Path) -> Files:
    """All but hidden files and bytecode."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not re.search(r"(^|/)(\.|__pycache__)", name):
            files[name] = path.read_bytes()
    return files


def with_node(script: str, given: Files, failure: str) -> bytes:
    """Run a script of node/ in a folder with these files. It leaves a file named "result"."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copyfile(PACKAGE / "site" / "node" / script, folder / script)
        for name, content in given.items():
            (folder / name).write_bytes(content)
        run("node", script, folder=folder, failure=failure)
        return (folder / "result").read_bytes()


def _with_bytecode(files: Files, bytecode: Files) -> Files:
    """Replace each .py file by its .pyc, where there is one."""
    result = {}
    for name, content in files.items():
        if f"{name}c" in bytecode:
            result[f"{name}c"] = bytecode[f"{name}c"]
        else:
            result[name] = content
    return result


def _used(package: Package) -> Files:
    return {name: file for name, file in files_of(package).items() if not _UNUSED.search(name)}


def _gpt_extract() -> Files:
    """GPT-2's extract without the arrays A, which `helpers.gpt` needs but the lab does not."""
    arrays = unzipped(extract.PATH.read_bytes())
    needed = {name: array for name, array in arrays.items() if not name.startswith("A")}
    return {extract.PATH.name: zipped(needed)}


def runtime() -> dict[str, Files]:
    """The files, in groups that are cached apart. A change to `helpers` changes only "assets"."""
    pyodide = files_of(PYODIDE)
    numpy = _used(NUMPY)
    library = _used(SEGNO) | {
        f"helpers/{name}": content
        for name, content in files_in(PACKAGE).items()
        if name.endswith((".py", ".toml", ".mo", "edits.json"))
    }
    # Compiling is most of Python's start, so Pyodide does that here, for the modules that it loads.
    given = {name: content for name, content in pyodide.items() if "/" not in name}
    given["library.zip"] = zipped(numpy | library, zipfile.ZIP_STORED)
    bytecode = unzipped(with_node("compile.mjs", given, tr("Pyodide cannot be run.")))
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    stdlib = unzipped(pyodide["python_stdlib.zip"])

    def stored(files: Files) -> bytes:
        """To be compressed as a whole: by gzip, which a browser undoes, or by xz, which Python does."""
        return zipped(_with_bytecode(files, bytecode), zipfile.ZIP_STORED)

    # The names end in .js and .bin: many servers know no type for .mjs, and some unpack a .gz.
    return {
        "python": {
            "pyodide.js": pyodide["pyodide.mjs"],
            "pyodide.asm.js": pyodide["pyodide.asm.mjs"],
            "pyodide-lock.json": json.dumps(lock).encode(),
            "pyodide.wasm.bin": gzip.compress(pyodide["pyodide.asm.wasm"], 6, mtime=0),
        },
        "stdlib": {"stdlib.bin": gzip.compress(stored(stdlib), mtime=0)},
        "numpy": {"numpy.bin": lzma.compress(stored(numpy))},
        "chardet": {"chardet.zip": zipped(_used(CHARDET))},
        "xlsxwriter": {"xlsxwriter.zip": zipped(_used(XLSXWRITER))},
        "extracts": {path.name: path.read_bytes() for path in map(path_of, LANGUAGES)}
        | _gpt_extract(),
        "assets": {"library.zip": zipped(_with_bytecode(library, bytecode))},
    }
