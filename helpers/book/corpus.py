"""The 24 sentences that the next-word model learns, in each language."""

from functools import cache
from itertools import product
from operator import eq

from ..language import LANGUAGES, N_, speaking, spoken, tr, user_error
from ..maths.next_word import LENGTH, Sentence, vocabulary

# Translators: the next-word corpus. It has nine words, and the thing decides the last of them.
_PATTERN = N_("The {who} {found} a {thing} and watched it {verb}")
# Links may hold these words of an earlier English corpus. They follow the Japanese vocabulary.
_EARLIER_ENGLISH = (
    "Dad ’s fish was found . It eaten shared water drunk book read song sung Mum Gran"
)


def verbs() -> dict[str, str]:
    """Each thing, and the verb that ends its sentences."""
    things, endings = tr("fish bird frog ball"), tr("swim fly jump bounce")
    return dict(zip(things.split(), endings.split(), strict=True))


def noun_place() -> int:
    """Where the thing stands in every sentence."""
    return corpus(spoken())[0].index(next(iter(verbs())))


@cache
def corpus(language: str) -> tuple[Sentence, ...]:
    with speaking(language):
        animals, events = tr("cat dog fox").split(), tr("found spotted").split()
        return tuple(
            tuple(tr(_PATTERN, who=who, thing=thing, found=found, verb=verb).split())
            for who, (thing, verb), found in product(animals, verbs().items(), events)
        )


def translated(words: Sentence) -> Sentence:
    """A prompt in the current language. One from another becomes as many words of the counterpart
    of the sentence that it is most like."""
    earlier = dict(zip(_EARLIER_ENGLISH.split(), vocabulary(corpus("ja")), strict=True))
    readings = [words, tuple(earlier.get(word, word) for word in words)]
    for reading, language in product(readings, [spoken(), *LANGUAGES]):
        if 1 <= len(reading) <= LENGTH and set(reading) <= set(vocabulary(corpus(language))):
            if language == spoken():
                return reading
            likeness = [sum(map(eq, reading, sentence)) for sentence in corpus(language)]
            return corpus(spoken())[likeness.index(max(likeness))][: len(reading)]
    raise user_error(
        "A sentence can have up to {length} words, and the model must know each one.", length=LENGTH
    )
