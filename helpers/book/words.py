"""The words of every ready-made example, in the current language. Their numbers never differ."""

from collections.abc import Iterable, Sequence

from ..language import N_, speaking, tr
from ..maths.checked.inputs import as_labels, as_list
from ..maths.scene import pronoun_in

# Translators: tokens, with a space between them. Keep their number and their places.
TOKENS = N_("cat fish it")
# Translators: nine tokens, with the three of the first example in the same places.
SENTENCE = N_("cat sees fish and pounces on it and eats")
# Translators: the other language of 8.8.
TRANSLATION = N_("gato lo")
WORKSHEETS = (
    TOKENS,
    N_("dog bone it"),
    N_("bird worm it"),
    N_("horse grass it"),
    N_("monkey peach it"),
    N_("bear salmon it"),
    N_("boy book it"),
    N_("girl flower it"),
)


def words(example: str) -> tuple[str, ...]:
    return tuple(tr(example).split())


def renamed(tokens: tuple[str, ...], names: Sequence[str]) -> tuple[str, ...]:
    """The book's example, short or long, with these names for TOKENS. Other tokens are unchanged."""
    if tokens not in (words(TOKENS), words(SENTENCE)):
        return tokens
    new = dict(zip(words(TOKENS), as_labels(names, 3, "X"), strict=True))
    return tuple(new.get(token, token) for token in tokens)


def carried(tokens: tuple[str, ...], source: str) -> tuple[str, ...]:
    """Translate a ready-made example from the language `source`. The reader's own words stay."""
    with speaking(source):
        known = {words(example): example for example in (SENTENCE, TRANSLATION, *WORKSHEETS)}
    return words(known[tokens]) if tokens in known else tokens


def pronoun_row(tokens: Iterable[object]) -> int:
    """The row that a lesson follows: that of それ or it, or else the last."""
    given = as_list(tokens, "tokens", tr("['cat', 'fish']"))
    return pronoun_in([str(token) for token in given])
