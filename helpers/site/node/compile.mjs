// Start the labs as a browser will, and zip the bytecode of every module that this loaded.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

async function startPython() {
  const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  python.unpackArchive(new Uint8Array(readFileSync("library.zip")), "zip", { extractDir: "/library" });
  return python;
}

const loaded = (await startPython()).runPython(`
import sys
sys.path.append("/library")
import helpers.browser.cell_runner, helpers.browser.heat_tables
from helpers.browser.page_api import model_of
from helpers.labs.registry import LABS, maker
for name in LABS:
    maker(name)
model_of("dimension", site="http://site").handle({"type": "share"})
" ".join(sorted({getattr(module, "__file__", None) or "" for module in sys.modules.values()}))
`);

// Bytecode depends on what its Python has compiled before. So a fresh one compiles this package last,
// and the bytes of numpy and the standard library stay the same when this package changes.
const python = await startPython();
python.globals.set("loaded", loaded);
python.runPython(`
import importlib.util, marshal, pathlib, zipfile
with zipfile.ZipFile("/result", "w") as result:
    for path in sorted(loaded.split(), key=lambda file: ("/helpers/" in file, "/numpy/" not in file)):
        archive, _, name = path.removeprefix("/library/").rpartition(".zip/")
        if name.endswith(".py") and name != path:
            source = zipfile.Path(archive + ".zip", name) if archive else pathlib.Path(path)
            code = compile(source.read_bytes(), name, "exec", dont_inherit=True)
            result.writestr(name + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
writeFileSync("result", python.FS.readFile("/result"));
