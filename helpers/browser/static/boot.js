// Starts page.js, or says why it cannot. Not a module, which a wrong content type would stop too.

const originless = self.origin === "null" && location.protocol !== "file:" && document.querySelector("#originless");
if (originless) originless.hidden = false;
else import("./page.js").catch(async (error) => {
  if (location.protocol === "file:") return;
  const scripts = [...document.querySelectorAll("[rel=modulepreload]")];
  const replies = await Promise.all(scripts.map(({ href }) => fetch(href, { cache: "reload" }))).catch(() => []);
  const wrong = replies.find(({ ok, headers }) => !ok || !/script/.test(headers.get("Content-Type")));
  const cause = wrong && `${wrong.url.split("/").pop()}: ${wrong.ok ? wrong.headers.get("Content-Type") : `HTTP ${wrong.status}`}`;
  for (const line of document.querySelectorAll(".status")) {
    line.dataset.state = "failed";
    line.querySelector(".advice").textContent = line.dataset[wrong ? (wrong.ok ? "mistyped" : "withheld") : "cut"];
    line.querySelector(".cause").textContent = cause ?? error;
    line.querySelector("button").onclick = () => location.reload();
  }
});
