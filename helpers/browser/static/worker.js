// Python, on a thread of its own, so that neither its start, a training nor a reader's code holds up the page.

import { gptFiles } from "./weights.js";

let python;
let api; // page_api.py in the labs' worker, and cell_runner.py in a cell's

// `why` names the advice in the page's status line.
const failure = (why, message) => Object.assign(new Error(message), { why });
const unpacked = (blob, headers) => new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")), { headers });

// The files' contents by name, each checked against its size. The page is told how much has arrived.
async function download(files, cache, report = (progress) => postMessage({ progress }), signal = null) {
  const total = files.reduce((sum, [, { size }]) => sum + size, 0);
  let arrived = 0;
  return Object.fromEntries(await Promise.all(files.map(async ([name, { url, size, blob }]) => {
    if (blob) return [name, blob];
    const reply = await fetch(url, { cache, signal });
    if (!reply.ok) throw failure("withheld", `${name}: HTTP ${reply.status}`);
    const reader = reply.body.getReader(), pieces = [];
    for (let piece; (piece = (await reader.read()).value); pieces.push(piece)) {
      arrived += piece.length;
      report(arrived / total);
    }
    const whole = new Blob(pieces);
    if (whole.size !== size) throw failure("cut", `${name}: ${whole.size} / ${size} bytes`);
    return [name, whole];
  })));
}

// Pyodide only logs a WebAssembly module that does not start, and then waits for ever.
function failingLoudly(load) {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((resolve, reject) => {
    const fail = (error) => reject(failure("start", error));
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);
    load().then(resolve, fail);
  });
}

// With a limit, Python raises MemoryError before a phone would kill the page.
function limitMemory(megabytes) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65536 > megabytes * 2 ** 20) throw new RangeError("memory limit");
    return grow.call(this, pages);
  };
}

async function install(name, blob) {
  const path = `${name.endsWith(".npz") ? "/library/helpers/realmodel" : "/tmp"}/${name}`;
  python.FS.writeFile(path, new Uint8Array(await blob.arrayBuffer()));
  if (name.endsWith(".npz")) return;
  python.runPython(`
import importlib, io, lzma, os, zipfile
with ${name.endsWith(".bin") ? "lzma.open" : "open"}("${path}", "rb") as file:
    zipfile.ZipFile(io.BytesIO(file.read())).extractall("/library")
os.remove("${path}")
importlib.invalidate_caches()`);
}

async function start(files, cache, language, touchPoints, megabytes) {
  navigator.maxTouchPoints ??= touchPoints; // Pyodide recognises an iPad by this, which a worker lacks
  if (megabytes) limitMemory(megabytes);
  const names = ["pyodide.wasm.bin", "stdlib.bin", "numpy.bin", "library.zip"];
  const beside = (name) => new URL(name, files["pyodide.wasm.bin"].url).href;
  const [blobs, { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    download(names.map((name) => [name, files[name]]), cache), import(beside("pyodide.js")), import(beside("pyodide.asm.js")),
  ]);
  const ordinary = fetch;
  const ready = { // Pyodide fetches these itself, so it is handed the unpacked downloads
    [beside("pyodide.asm.wasm")]: unpacked(blobs["pyodide.wasm.bin"], { "Content-Type": "application/wasm" }),
    [beside("python_stdlib.zip")]: unpacked(blobs["stdlib.bin"]),
  };
  self.fetch = async (url, options) => ready[url] ?? ordinary(url, options);
  python = await failingLoudly(() => loadPyodide({ indexURL: beside("."), createPyodideModule }));
  for (const name of names.slice(2)) await install(name, blobs[name]);
  python.runPython("import sys; sys.path.append('/library')");
  python.registerJsModule("gpt_files", gptFiles(files, python.FS, download));
  python.pyimport("helpers").set_language(language);
  python.runPython("import helpers.browser.heat_tables as figures; sys.modules['helpers.figures'] = figures");
  api = python.pyimport(megabytes ? "helpers.browser.cell_runner" : "helpers.browser.page_api");
  return blobs;
}

async function add(files, cache) {
  const blobs = await download(Object.entries(files), cache);
  for (const entry of Object.entries(blobs)) await install(...entry);
  return blobs;
}

const JOBS = {
  start,
  add,
  handle: (request) => JSON.parse(api.handle(JSON.stringify(request))),
  keep: (place) => api.keep(place),
  verdict: (exercise, text) => api.verdict(exercise, text),
  serve: (module, name, request) => JSON.parse(api.serve(module, name, JSON.stringify(request))),
  prepare: (cells) => api.prepare(cells),
  run: (source, positions, hand) => JSON.parse(api.run(source, JSON.stringify([positions, hand]))),
  act: (event) => ({ markup: api.act(JSON.stringify(event)) }),
};

onmessage = async ({ data: { id, job, values } }) => {
  try {
    postMessage({ id, result: await JOBS[job](...values) });
  } catch (error) {
    postMessage({ id, error: { why: error.why, message: error.message } });
  }
};
