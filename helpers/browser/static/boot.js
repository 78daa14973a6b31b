// Starts page.js, or says why it cannot. This is no module, since a wrong content type would stop that too.

// A sandboxed frame without allow-same-origin cannot start Python, and shows a notice instead.
const originless = self.origin === "null" && location.protocol !== "file:" && document.querySelector("#originless");
if (originless) originless.hidden = false;
else import("./page.js").catch(async (error) => {
  if (location.protocol === "file:") return;
  const scripts = [...document.querySelectorAll("[rel=modulepreload]")];
  const replies = await Promise.all(scripts.map(({ href }) => fetch(href, { cache: "reload" }))).catch(() => []);
  const wrong = replies.find(({ ok, headers }) => !ok || !/script/.test(headers.get("Content-Type")));
  let why = "cut", cause = error;
  if (wrong) {
    const detail = wrong.ok ? wrong.headers.get("Content-Type") : `HTTP ${wrong.status}`;
    why = wrong.ok ? "mistyped" : "withheld";
    cause = `${wrong.url.split("/").pop()}: ${detail}`;
  }
  for (const line of document.querySelectorAll(".status")) {
    line.dataset.state = "failed";
    line.querySelector(".advice").textContent = line.dataset[why];
    line.querySelector(".cause").textContent = cause;
    line.querySelector("button").onclick = () => location.reload();
  }
});
