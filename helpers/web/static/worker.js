// Python, on a thread of its own, so that neither its start nor any training holds up the page.

const here = (name) => new URL(name, import.meta.url).href;
let python, inside;

// `why` names the advice in the page's status line.
const failure = (why, message) => Object.assign(new Error(message), { why });

// The files' contents, each checked against its size. The page is told how much has arrived.
function download(sizes, cache) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let arrived = 0;
  return Promise.all(Object.entries(sizes).map(async ([name, size]) => {
    const reply = await fetch(here(name), { cache });
    if (!reply.ok) throw failure("withheld", `${name}: HTTP ${reply.status}`);
    const reader = reply.body.getReader(), pieces = [];
    for (let piece; (piece = (await reader.read()).value); pieces.push(piece)) {
      postMessage({ progress: (arrived += piece.length) / total });
    }
    const whole = new Blob(pieces);
    if (whole.size !== size) throw failure("cut", `${name}: ${whole.size} / ${size} bytes`);
    return whole.arrayBuffer();
  }));
}

// Pyodide only logs a WebAssembly module that does not start, and then waits for ever.
function starting(load) {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((resolve, reject) => {
    const fail = (error) => reject(failure("start", error));
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);
    load().then(resolve, fail);
  });
}

async function start(sizes, cache, language, touchPoints) {
  navigator.maxTouchPoints ??= touchPoints; // by which Pyodide knows an iPad; a worker is not told
  const [[wasm, stdlib, library], { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    download(sizes, cache), import(here("pyodide.js")), import(here("pyodide.asm.js")),
  ]);
  const ordinary = fetch, unpacked = new Response(wasm).body.pipeThrough(new DecompressionStream("gzip"));
  const ready = { // Pyodide asks for these by itself
    [here("pyodide.asm.wasm")]: new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }),
    [here("python_stdlib.zip")]: new Response(stdlib),
  };
  self.fetch = async (url, options) => ready[url] ?? ordinary(url, options);
  python = await starting(() => loadPyodide({ indexURL: here("."), createPyodideModule }));
  python.unpackArchive(library, "zip", { extractDir: "/library" });
  python.runPython("import sys; sys.path.append('/library')");
  python.pyimport("helpers").set_language(language);
  inside = python.pyimport("helpers.web.inside");
}

async function addExtract(sizes, cache) {
  const [extract] = await download(sizes, cache);
  python.FS.writeFile(`/library/helpers/realmodel/${Object.keys(sizes)[0]}`, new Uint8Array(extract));
}

const JOBS = {
  start,
  addExtract,
  handle: (request) => JSON.parse(inside.handle(JSON.stringify(request))),
  keep: (place) => inside.keep(place),
  verdict: (exercise, text) => inside.verdict(exercise, text),
};

onmessage = async ({ data: { id, job, values } }) => {
  try {
    postMessage({ id, result: await JOBS[job](...values) });
  } catch (error) {
    postMessage({ id, error: { why: error.why, message: error.message } });
  }
};
