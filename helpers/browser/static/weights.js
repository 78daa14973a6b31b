// GPT-2's files, in a worker: fetched when the reader asks, kept for next time, and put
// where Python reads them. helpers/realmodel/gpt/packed.py calls what this returns.

export function gptFiles(files, FS, download) {
  const parts = Object.entries(files).filter(([name]) => name.startsWith("gpt-"));
  const total = parts.reduce((sum, [, { size }]) => sum + size, 0);
  let attempt = {}, present = false, kept = false;

  // The same cache as the service worker's, which clears out what a new build no longer has.
  // Plain http has none, and one may be forbidden or full.
  const opening = (async () => parts.length && caches.open(`${new URL("..", import.meta.url)} files`))().catch(() => {});
  opening.then(async (cache) => {
    if (!cache) return;
    const copies = await Promise.all(parts.map(([, { url }]) => cache.match(url)));
    kept = copies.every(Boolean);
  });

  async function contents(name, file, signal, report) {
    const cache = await opening, copy = await cache?.match(file.url);
    if (copy) return copy.arrayBuffer();
    const blob = (await download([[name, file]], "no-store", report, signal))[name];
    await cache?.put(file.url, new Response(blob)).catch(() => {});
    return blob.arrayBuffer();
  }

  async function fetchAll(state) {
    const { signal } = state.stopping, arrived = [];
    let before = 0;
    for (const [name, file] of parts) {
      const report = (share) => (state.done = (before + share * file.size) / total);
      arrived.push([name, await contents(name, file, signal, report)]);
      before += file.size;
      state.done = before / total;
      signal.throwIfAborted();
    }
    FS.mkdirTree("/gpt");
    for (const [name, buffer] of arrived) FS.writeFile(`/gpt/${name}`, new Uint8Array(buffer), { canOwn: true });
    present = true;
  }

  return {
    megabytes: () => Math.ceil(total / 1e6),
    kept: () => kept,
    present: () => present,
    busy: () => attempt.busy,
    done: () => attempt.done,
    failure: () => attempt.failure,
    cancel: () => attempt.stopping.abort(),
    begin() {
      const state = { busy: true, done: 0, failure: "", stopping: new AbortController() };
      attempt = state;
      fetchAll(state).catch((error) => {
        state.failure = `${["RangeError", "NotReadableError"].includes(error.name) ? "memory" : "line"} ${error.message}`;
      }).then(() => (state.busy = false));
    },
  };
}
