// The page's end of worker.js: starting it, asking it, and saying how the downloads stand.

const { lang, dataset } = document.documentElement, sizes = JSON.parse(dataset.sizes), asked = new Map();
const downloading = new EventTarget();
let worker, count = 0;

export const possible = ["WebAssembly", "Worker", "DecompressionStream"].every((name) => window[name]);

export function ask(job, ...values) {
  worker.postMessage({ id: ++count, job, values });
  return new Promise((resolve, reject) => asked.set(count, { resolve, reject }));
}

// From a blob, because only such a worker inherits the page's Content-Security-Policy.
function newWorker() {
  const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))}`;
  worker?.terminate();
  worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
  worker.onerror = ({ message }) => asked.forEach(({ reject }) => reject(message ?? "worker.js"));
  worker.onmessage = ({ data: { id, result, error, progress } }) => {
    if (progress) return downloading.dispatchEvent(new CustomEvent("progress", { detail: progress }));
    asked.get(id)[error ? "reject" : "resolve"](error ?? result);
    asked.delete(id);
  };
}

// Shows its progress in these status lines, and after a failure waits for the reader to try again.
async function persist(job, names, lines, prepare = () => {}) {
  const show = (state, share = 0) => lines.forEach((line) => {
    line.dataset.state = share === 1 ? "starting" : state;
    line.querySelector("progress").value = share;
  });
  const progress = ({ detail }) => show("loading", detail);
  for (let cache = "default"; ; cache = "reload") {
    show("loading");
    downloading.addEventListener("progress", progress);
    try {
      prepare();
      return await ask(job, Object.fromEntries(names.map((name) => [name, sizes[name]])), cache, lang);
    } catch (error) {
      show("failed");
      for (const line of lines) line.querySelector(".cause").textContent = `${error}`.slice(0, 120);
    } finally {
      downloading.removeEventListener("progress", progress);
    }
    await new Promise((again) => lines.forEach((line) => (line.querySelector("button").onclick = again)));
  }
}

export const start = (lines) => persist("start", ["pyodide.wasm.bin", "python_stdlib.zip", "library.zip"], lines, newWorker);
export const addExtract = (line) => persist("addExtract", [`extract-${lang}.npz`], [line]);
