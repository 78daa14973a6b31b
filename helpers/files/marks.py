"""How a saved notebook says which of its cells show a lab or grade an exercise.

A lab's output carries {MARK: {"lab": NAME, "link": LINK}} in its metadata, and a verdict's
{MARK: {"exercise": NAME}}. `notebook.py` reads them.
"""

MARK = "attention_companion"
