"""The Python that a browser downloads: Pyodide, numpy, segno, chardet and this package."""

import gzip
import io
import json
import lzma
import re
import tempfile
import zipfile
from pathlib import Path

from ..files.shipped import PACKAGE
from ..language import LANGUAGES, tr
from ..realmodel.extract import path_of
from ..realmodel.gpt import extract
from .packages import CHARDET, NUMPY, PYODIDE, SEGNO, Files, Package, files_of, run, unzipped

_UNUSED = re.compile(r"/(tests|f2py|include|_examples|_pyinstaller)/|\.(pyi|pxd|a)$|\.dist-info/")


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def files_in(folder: Path) -> Files:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not re.search(r"(^|/)(\.|__pycache__)", path.relative_to(folder).as_posix())
    }


def with_node(script: str, given: Files, failure: str) -> bytes:
    """Run a script of node/ in a folder with these files. It leaves a file named "result"."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, content in {
            **given,
            script: (PACKAGE / "site" / "node" / script).read_bytes(),
        }.items():
            (folder / name).write_bytes(content)
        run("node", script, folder=folder, failure=failure)
        return (folder / "result").read_bytes()


def _with_bytecode(files: Files, bytecode: Files) -> Files:
    return dict(
        (f"{name}c", bytecode[f"{name}c"]) if f"{name}c" in bytecode else (name, content)
        for name, content in files.items()
    )


def _used(package: Package) -> Files:
    return {name: it for name, it in files_of(package).items() if not _UNUSED.search(name)}


def _gpt_extract() -> Files:
    """Without the weights of every token, which only `helpers.gpt` gives."""
    arrays = unzipped(extract.PATH.read_bytes())
    return {extract.PATH.name: zipped({name: it for name, it in arrays.items() if name[0] != "A"})}


def runtime() -> dict[str, Files]:
    """In groups that change apart from one another. "assets" changes with this package."""
    pyodide, numpy = files_of(PYODIDE), _used(NUMPY)
    library = _used(SEGNO) | {
        f"helpers/{name}": content
        for name, content in files_in(PACKAGE).items()
        if name.endswith((".py", ".toml", ".mo"))
    }
    # Compiling is most of Python's start, so Pyodide does that here, for the modules that it loads.
    given = {name: content for name, content in pyodide.items() if "/" not in name}
    given["library.zip"] = zipped(numpy | library, zipfile.ZIP_STORED)
    bytecode = unzipped(with_node("compile.mjs", given, tr("Pyodide を動かせません。")))
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    stdlib = unzipped(pyodide["python_stdlib.zip"])

    def stored(files: Files) -> bytes:
        """To be compressed as a whole: by gzip, which a browser undoes, or by xz, which Python does."""
        return zipped(_with_bytecode(files, bytecode), zipfile.ZIP_STORED)

    # Not .mjs, which many servers have no type for; not .gz, which some would unpack on the way.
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
        "extracts": {path.name: path.read_bytes() for path in map(path_of, LANGUAGES)}
        | _gpt_extract(),
        "assets": {"library.zip": zipped(_with_bytecode(library, bytecode))},
    }
