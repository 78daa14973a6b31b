// Start the labs as a browser will, and zip the bytecode of every module that this loaded.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.unpackArchive(new Uint8Array(readFileSync("library.zip")), "zip", { extractDir: "/library" });
python.runPython(`
import sys
sys.path.append("/library")
from helpers.web.inside import model_of
from helpers.labs.registry import LABS, maker
for name in LABS:
    maker(name)
model_of("dimension", site="http://site").handle({"type": "share"})

import importlib.util, marshal, zipfile
with zipfile.ZipFile("/result", "w") as result:
    paths = {getattr(module, "__file__", None) or "": module for module in sys.modules.values()}
    for path, module in paths.items():
        name = path.removeprefix("/library/").rpartition(".zip/")[2]
        if name.endswith(".py") and name != path and hasattr(module.__loader__, "get_data"):
            code = compile(module.__loader__.get_data(path), name, "exec", dont_inherit=True)
            result.writestr(name + "c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
writeFileSync("result", python.FS.readFile("/result"));
