// A lab in someone else's page. Its links open a new tab or, where a sandbox forbids that, this frame.

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const address = link.href + (link.closest("h1") ? location.hash : "");
  if (!open(address)) location.assign(address);
});
