// The page's end of worker.js: starting it, asking it, and saying how the downloads stand.

const { lang, dataset } = document.documentElement;
const files = Object.fromEntries(Object.entries(JSON.parse(dataset.files)).map(
  ([name, [path, size]]) => [name, { url: new URL(path, location.href).href, size }],
));
const downloading = new EventTarget();

const NEEDS = {
  WebAssembly: window.WebAssembly, Worker: window.Worker, DecompressionStream: window.DecompressionStream,
  Popover: HTMLElement.prototype.togglePopover,
};
export const missing = Object.keys(NEEDS).filter((name) => !NEEDS[name]).join(", ");
const PATIENCE = { loading: 20_000, starting: 60_000 }; // milliseconds with no news

export class Python {
  #asked = new Map();
  #count = 0;
  #worker;
  #end;
  #ended = new Promise((_, reject) => (this.#end = reject));

  // The worker is made from a blob, because only such a worker inherits the page's Content-Security-Policy.
  constructor() {
    const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))}`;
    this.#worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
    this.#worker.onerror = ({ message }) => this.end({ message: message ?? "worker.js" });
    this.#worker.onmessage = ({ data: { id, result, error, progress } }) => {
      if (progress) return downloading.dispatchEvent(new CustomEvent("progress", { detail: progress }));
      this.#asked.get(id)?.[error ? "reject" : "resolve"](error ?? result);
      this.#asked.delete(id);
    };
    this.#ended.catch(() => {});
  }

  ask(job, ...values) {
    this.#worker.postMessage({ id: ++this.#count, job, values });
    return new Promise((resolve, reject) => this.#asked.set(this.#count, { resolve, reject }));
  }

  // Starts this Python for a reader's cell, from the files that the labs' Python has fetched.
  async start(started, megabytes) {
    await Promise.race([started, this.#ended]);
    await this.ask("start", files, "default", lang, navigator.maxTouchPoints, megabytes);
  }

  end(reason = {}) {
    this.#worker.terminate();
    this.#end(reason);
    this.#asked.forEach(({ reject }) => reject(reason));
  }
}

let labs; // the Python that all labs on the page share
export const ask = (...request) => labs.ask(...request);

// Puts files where offline.js looks for them, so that it need not fetch them a second time.
async function keep(names) {
  const cache = await caches.open(`${new URL("..", import.meta.url)} files`);
  for (const { url, blob } of names.map((name) => files[name])) {
    if (!(await cache.match(url))) await (blob ? cache.put(url, new Response(blob)) : cache.add(url));
  }
}

// Plain http has no service worker, and storage may be forbidden or full. Then the site needs its network.
export async function keepForOffline() {
  if (window !== top) return; // a frame's reader has not asked for the whole site
  try {
    await keep([...Object.keys(files).filter((name) => files[name].blob), `extract-${lang}.npz`]);
    await navigator.serviceWorker.register(new URL("../offline.js", import.meta.url));
  } catch {
    // the page itself is not affected
  }
}

// Shows its progress in these status lines. After a failure or a long silence it offers to try again,
// but a download that is only slow goes on meanwhile.
async function downloadUntilDone(lines, attempt) {
  let timer, blobs;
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
  for (let cache = "default"; !blobs; cache = "reload") {
    downloading.addEventListener("progress", progress);
    progress({});
    blobs = await new Promise((resolve) => {
      for (const line of lines) line.querySelector("button").onclick = () => resolve(null);
      attempt(cache).then(resolve, (error) => {
        if (error.why === "retried") return;
        downloading.removeEventListener("progress", progress); // the other files may still be arriving
        fail(error);
      });
    });
  }
  clearTimeout(timer);
  downloading.removeEventListener("progress", progress);
  for (const [name, blob] of Object.entries(blobs)) files[name].blob = blob;
}

export const lines = [...document.querySelectorAll(".status")];
export const started = missing || !lines.length ? new Promise(() => {}) : downloadUntilDone(lines, (cache) => {
  labs?.end({ why: "retried" });
  labs = new Python();
  return labs.ask("start", files, cache, lang, navigator.maxTouchPoints);
});

// Fetches a file that only some readers need, and says whether it came. Only an optional one may fail.
export async function add(name, line, optional) {
  const attempt = (cache) => ask("add", { [name]: files[name] }, cache).catch((error) => (optional ? {} : Promise.reject(error)));
  if (!files[name].blob) await downloadUntilDone([line], attempt);
  if (files[name].blob) keepForOffline();
  return Boolean(files[name].blob);
}
