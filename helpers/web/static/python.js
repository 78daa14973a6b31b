// The page's end of worker.js: starting it, asking it, and saying how the downloads stand.

const { lang, dataset } = document.documentElement, sizes = JSON.parse(dataset.sizes), asked = new Map();
const downloading = new EventTarget();
let worker, count = 0;

const NEEDS = {
  WebAssembly: window.WebAssembly, Worker: window.Worker, DecompressionStream: window.DecompressionStream,
  Popover: HTMLElement.prototype.togglePopover,
};
export const missing = Object.keys(NEEDS).filter((name) => !NEEDS[name]).join(", ");
const PATIENCE = { loading: 20_000, starting: 60_000 }; // milliseconds with no news

export function ask(job, ...values) {
  worker.postMessage({ id: ++count, job, values });
  return new Promise((resolve, reject) => asked.set(count, { resolve, reject }));
}

// From a blob, because only such a worker inherits the page's Content-Security-Policy.
function newWorker() {
  const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))}`;
  worker?.terminate();
  worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
  worker.onerror = ({ message }) => asked.forEach(({ reject }) => reject({ message: message ?? "worker.js" }));
  worker.onmessage = ({ data: { id, result, error, progress } }) => {
    if (progress) return downloading.dispatchEvent(new CustomEvent("progress", { detail: progress }));
    asked.get(id)[error ? "reject" : "resolve"](error ?? result);
    asked.delete(id);
  };
}

// Shows its progress in these status lines. After a failure or a long silence it offers to try again,
// but a download that is only slow goes on meanwhile.
async function persist(job, names, lines, prepare = () => {}) {
  let timer;
  const fail = (error) => lines.forEach((line) => {
    clearTimeout(timer);
    line.dataset.state = "failed";
    line.querySelector(".advice").textContent = line.dataset[error.why ?? "line"];
    line.querySelector(".cause").textContent = `${error.message ?? ""}`.slice(0, 120);
  });
  const progress = ({ detail = 0 }) => lines.forEach((line) => {
    clearTimeout(timer);
    line.dataset.state = detail === 1 ? "starting" : "loading";
    line.querySelector("progress").value = detail;
    timer = setTimeout(fail, PATIENCE[line.dataset.state], { why: "stalled" });
  });
  downloading.addEventListener("progress", progress);
  for (let cache = "default", done = false; !done; cache = "reload") {
    progress({});
    prepare();
    done = await new Promise((resolve) => {
      for (const line of lines) line.querySelector("button").onclick = () => resolve(false);
      const wanted = Object.fromEntries(names.map((name) => [name, sizes[name]]));
      ask(job, wanted, cache, lang, navigator.maxTouchPoints).then(() => resolve(true), fail);
    });
  }
  clearTimeout(timer);
  downloading.removeEventListener("progress", progress);
}

export const start = (lines) => persist("start", ["pyodide.wasm.bin", "python_stdlib.zip", "library.zip"], lines, newWorker);
export const addExtract = (line) => persist("addExtract", [`extract-${lang}.npz`], [line]);
