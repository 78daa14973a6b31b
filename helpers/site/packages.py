"""The packages that the site ships: pinned, fetched with npm and pip, checked, and cached."""

import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from ..files.disk import write_whole
from ..language import tr, user_error

Files = dict[str, bytes]  # by their path, with forward slashes


@dataclass(frozen=True)
class Package:
    client: str
    name: str
    version: str
    sha256: str


# 314.0.7 is the last Pyodide that avoids WebAssembly's garbage collection on iPhones and iPads,
# where it crashes some versions of WebKit (Pyodide issues 5428 and 5670). Newer WebKit may be fixed,
# but that does not help a phone that gets no updates. A test checks that this guard is shipped.
# To move on, change NUMPY and _PLATFORM too, since the wheel must match Pyodide's ABI. Its npm
# package has no licence files, so also bring licences/ up to date with what the new build links in.
PYODIDE = Package(
    "npm", "pyodide", "314.0.7", "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"
)
KATEX = Package(
    "npm", "katex", "0.19.1", "24da5a599eb2fcede2e270b99a6ff48bca816beecc95feeb84e8cccbd1bb34fd"
)
NUMPY = Package(
    "pip", "numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
)
SEGNO = Package(
    "pip", "segno", "1.6.6", "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7"
)
CHARDET = Package(
    "pip", "chardet", "7.8.0", "e3cb7e2dd1522269dc1ac66be97f7c15275d302d08038e43d1cf605fbc63bd11"
)
XLSXWRITER = Package(
    "pip", "xlsxwriter", "3.3.7", "84de3a3305e003b4d5a8dfaa48af9b62dc0f3c8a216bda967d032e9e6ec738ae"
)
_PLATFORM = [
    "--platform=pyemscripten_2026_0_wasm32",
    "--python-version=3.14",
    "--only-binary=:all:",
]


def _client(name: str) -> list[str]:
    if name == "pip":
        if find_spec("pip") is None:
            raise user_error(
                "Building the web edition needs pip. This command adds it:\n  {executable} -m ensurepip",
                executable=sys.executable,
            )
        return [sys.executable, "-m", "pip"]
    # On Windows, Python 3.12.0 would find the shell script "npm" before npm.cmd.
    if (path := shutil.which(f"{name}.cmd") or shutil.which(name)) is None:
        raise user_error(
            "Building the web edition needs {name}. Install Node.js 20 or newer, with npm.",
            name=name,
        )
    return [path]


def run(client: str, *arguments: str, folder: Path, failure: str) -> None:
    done = subprocess.run(
        [*_client(client), *arguments],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise ValueError(f"{failure}\n{done.stderr.strip()[-2000:]}")


def _downloaded(package: Package) -> bytes:
    name, version = package.name, package.version
    print(tr("Fetching {name} {version}…", name=name, version=version), flush=True)
    arguments = {
        "npm": ["pack", f"{name}@{version}", "--ignore-scripts"],
        "pip": ["download", f"{name}=={version}", "--no-deps", *_PLATFORM],
    }
    with tempfile.TemporaryDirectory() as scratch:
        failure = tr(
            "{name} {version} cannot be fetched. Check the network.",
            name=name,
            version=version,
        )
        run(package.client, *arguments[package.client], folder=Path(scratch), failure=failure)
        return next(Path(scratch).iterdir()).read_bytes()


def _cached(package: Package) -> bytes:
    def genuine(content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == package.sha256

    folder = user_cache_path("attention-companion", ensure_exists=True)
    path = folder / f"{package.name}-{package.version}"
    if path.exists() and genuine(content := path.read_bytes()):
        return content
    content = _downloaded(package)
    if not genuine(content):
        raise user_error(
            "The fetched {name} {version} has the wrong hash, so it will not be used.",
            name=package.name,
            version=package.version,
        )
    write_whole(path, content, overwrite=True)
    return content


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_of(package: Package) -> Files:
    content = _cached(package)
    if package.client == "pip":
        return {name: file for name, file in unzipped(content).items() if name[-1] != "/"}
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        return {
            member.name.removeprefix("package/"): file.read()
            for member in archive
            if (file := archive.extractfile(member))
        }
