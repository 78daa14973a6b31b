"""The 24 sentences that the next-word model learns."""

from functools import cache
from itertools import product

from ..language import N_, speaking, tr
from ..maths.next_word import Sentence


@cache
def corpus(language: str) -> tuple[Sentence, ...]:
    """The two languages match word for word, so the same model learns either."""
    with speaking(language):
        # Translators: the next-word corpus. Keep the places, and repeat a word where the Japanese does.
        pattern = N_("{who} は {thing} を {found} 。 それ を {verb}")
        owners = tr("猫 犬 鳥").split()
        events = tr("見つけた もらった").split()
        things = tr("魚 水 本 歌").split()
        verbs = dict(zip(things, tr("食べた 飲んだ 読んだ 歌った").split(), strict=True))
        return tuple(
            tuple(tr(pattern, who=who, thing=thing, found=found, verb=verbs[thing]).split())
            for who, thing, found in product(owners, verbs, events)
        )
