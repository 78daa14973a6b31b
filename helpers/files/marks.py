"""How a saved notebook says which of its cells show a lab, grade an exercise or have sliders.

A lab's output carries {MARK: {"lab": NAME, "link": LINK}} in its metadata, a verdict's
{MARK: {"exercise": NAME}}, and that of `interact` {MARK: {"inputs": JSON}}. `notebook.py` reads them.
"""

MARK = "attention_companion"
