// The service worker. site/offline.py puts BUILD above this, and writes the result to the site's root.
// A page names each file after its contents, so those of two builds can never be mixed.
/* global BUILD */

const { scope } = self.registration;
const FILES = `${scope} files`, PAGES = `${scope} pages `; // the names of the caches
const PATIENCE = 4000; // milliseconds, for a network that is there but does not answer
const address = (path) => new URL(path, scope).href;
const checked = ([path, integrity]) => new Request(address(path), { integrity, cache: "no-cache" });

// A host may add to a page, so it has no digest: it is of this build if it names this build's files.
// The copy forgets any redirect, since a browser refuses a redirected answer when it opens a page.
async function pageOfThisBuild([path, fileNames]) {
  const reply = await fetch(address(path), { cache: "no-cache" }), text = await reply.clone().text();
  if (!reply.ok || !fileNames.every((name) => text.includes(name))) throw new Error(`${path} is not of this build`);
  return [address(path), new Response(await reply.blob(), { headers: reply.headers })];
}

// The pages are cached last, and only once all have arrived, so that a cached page finds every file that it needs.
async function install() {
  const files = await caches.open(FILES), held = new Set((await files.keys()).map(({ url }) => url));
  await files.addAll(Object.entries(BUILD.files).filter(([path]) => !held.has(address(path))).map(checked));
  const arrived = await Promise.all(Object.entries(BUILD.pages).map(pageOfThisBuild));
  const pages = await caches.open(PAGES + BUILD.name);
  await Promise.all(arrived.map(([url, page]) => pages.put(url, page)));
}

// Clears out earlier builds. The browser runs this only once none of their pages is open.
async function activate() {
  const files = await caches.open(FILES), wanted = new Set([...Object.keys(BUILD.files), ...BUILD.later].map(address));
  for (const name of await caches.keys()) if (name.startsWith(PAGES) && name !== PAGES + BUILD.name) await caches.delete(name);
  for (const { url } of await files.keys()) if (!wanted.has(url)) await files.delete(url);
  await self.clients.claim();
}

// Some hosts give page.html the address "page".
async function keptPage(url) {
  const path = url.replace(/[?#].*/, "").replace(/\/$/, "/index").replace(/\/[^/.]+$/, "$&.html");
  for (const cacheName of (await caches.keys()).filter((name) => name.startsWith(PAGES)).reverse()) {
    const page = await caches.match(path, { cacheName, ignoreVary: true });
    if (page) return page;
  }
}

// A page comes from the network if that answers in time. Other files never change, so the cache will do,
// even if the host says that its answer varies with the request's headers.
async function answer(request) {
  const file = request.cache !== "reload" && (await caches.match(request, { cacheName: FILES, ignoreVary: true }));
  const page = !file && (await keptPage(request.url));
  if (!page) return file || fetch(request);
  const fresh = fetch(request, { cache: "no-cache" }).then((reply) => (reply.status < 500 ? reply : page), () => page);
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE, page))]);
}

self.oninstall = (event) => event.waitUntil(install());
self.onactivate = (event) => event.waitUntil(activate());
self.onfetch = (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
};
