// The keys of the form that hand_form.py writes: ±, −∞, and Enter, which goes to the next box.

const negated = (text) => (/^[-−]/.test(text.normalize("NFKC")) ? text.slice(1) : `-${text}`);

export function listenToForm(root, listen) {
  const boxes = () => [...root.querySelectorAll(".ac-form input")];
  let last; // the box that had the focus
  listen("focusin", ({ target }) => boxes().includes(target) && (last = target));
  listen("mousedown", (event) => event.target.dataset.key && event.preventDefault()); // so that a phone's keyboard stays open
  listen("click", ({ target: { dataset: { key } } }) => {
    if (!key) return;
    const box = boxes().includes(last) ? last : boxes()[0];
    box.focus();
    box.value = key === "±" ? negated(box.value) : key;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
  listen("keydown", (event) => {
    const at = boxes().indexOf(event.target), next = boxes()[at + 1];
    if (at < 0 || event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    next?.focus();
    if (next) next.select();
    else root.querySelector(".ac-next button").click();
  });
}
