"""The next-word lab, against the model written out again."""

import numpy as np
import pytest

from helpers import labs, set_language
from helpers.experiments import CORPUS, train_next_word
from tests.support import oracle
from tests.support.board import control, controls, send, show_tables, status, table, use
from tests.support.links import forged, link_of, opened, refusal
from tests.support.numbers import assert_shows

WORDS = list(dict.fromkeys(word for sentence in CORPUS for word in sentence))
# “Mum ’s water was shared . It was” at a temperature of 2, as the English edition once shared it
EARLIER_ENGLISH_LINK = "1.next_word.eNqrVirPL0opVrKKVvItzVXSUXrUMLMYSJUnlqQWgWkQrzgjsSg1BcjQA2LPEqh4rI5SSWpuQWpRYklpUaqSlZGegY5SallqnpJVWmJOcaqOUmlebmJxNlAnRKAWAKZUI8I"
PLACES = [label.format(number) for label in ("{} 語目", "Word {}") for number in range(1, 10)]


@pytest.fixture(scope="module")
def models():
    return {causal: train_next_word(causal=causal) for causal in (True, False)}


def prompt(lab):
    return [each["value"] for each in controls(lab, "select") if each["aria-label"] in PLACES]


@pytest.mark.parametrize("temperature", [0.1, 1, 3.5])
@pytest.mark.parametrize("switch", [None, "even", "unmasked"])
def test_the_bars_are_right_for_each_length_of_prompt(models, switch, temperature):
    lab, p = labs.next_word(view="tables"), models[switch != "unmasked"].parameters
    use(lab, "restart")
    use(lab, "temperature", temperature)
    if switch:
        use(lab, switch)
    for word in ("は", "水", "鳥", "鳥", "。", "それ", "を"):
        use(lab, f"word:{len(prompt(lab))}", word)
        words = prompt(lab)
        X = p["E"][[WORDS.index(each) for each in words]] + p["P"][: len(words)]
        steps = oracle.attention(X, p["W_Q"], p["W_K"], p["W_V"], scale=True, causal=False)
        a = np.full(len(X), 1 / len(X)) if switch == "even" else steps["A"][-1]
        exps = np.exp((X[-1] + a @ steps["V"]) @ p["U"] / temperature)
        assert_shows(lab, "A", a[:, None])
        assert_shows(lab, "chances", np.sort(exps)[:-7:-1, None] / exps.sum())
        assert words[-1] == word and WORDS[exps.argmax()] in status(lab)
    assert len(words) == 8


def test_attention_finds_the_verb_and_an_average_does_not():
    lab = labs.next_word(view="tables")
    for thing, verb in {"魚": "食べた", "水": "飲んだ", "本": "読んだ", "歌": "歌った"}.items():
        use(lab, "word:2", thing)
        assert f"「{verb}」です（確率 0.99" in status(lab) and table(lab, "A").argmax() == 2
        use(lab, "even")
        assert "次に来そうな語は「飲んだ」" in status(lab)
        use(lab, "even")


def test_only_the_masked_model_is_even_handed_about_what_it_cannot_know():
    lab = labs.next_word(view="tables")
    use(lab, "preset", "「猫 は」")
    assert abs(table(lab, "chances")[:4] - 0.25).max() < 0.02
    use(lab, "unmasked")
    assert table(lab, "chances").max() > 0.5


def test_each_visit_draws_other_sentences_and_they_end(monkeypatch):
    seeded, chance, sentences = np.random.default_rng, np.random.default_rng(0), set()
    monkeypatch.setattr(np.random, "default_rng", lambda *seed: seeded(*seed) if seed else chance)
    for _ in range(6):
        use(lab := labs.next_word(view="tables"), "restart")
        for _ in range(8):
            use(lab, "draw")
        assert f"できた文: {' '.join(prompt(lab))}" in status(lab)
        use(lab, "draw")
        sentences.add(tuple(prompt(lab)))
    assert len(sentences) > 2 and sentences <= set(CORPUS) and "9 語で終わり" in status(lab)
    assert control(lab, "draw")["aria-disabled"] == "true"
    for _ in range(9):
        use(lab, "shorten")
    send(lab, "set", control="word:5", value="99")  # from a page that is out of date
    assert prompt(lab) == ["猫"] and "⚠" in status(lab)


def test_english_has_sentences_of_its_own_whose_noun_decides_the_verb():
    set_language("en")
    lab = labs.next_word()
    for noun, verb in {"fish": "swim", "bird": "fly", "frog": "jump", "ball": "bounce"}.items():
        use(lab, "word:4", noun)
        assert status(lab).startswith(f"The likeliest next word is “{verb}” (")


@pytest.mark.parametrize(
    ("code", "expected"),
    [("ja", "犬 は 水 を もらった 。 それ を"), ("en", "The dog spotted a bird and watched it")],
)
def test_a_link_into_the_earlier_english_corpus_opens(code, expected):
    set_language(code)
    lab = show_tables(opened("next_word", EARLIER_ENGLISH_LINK))
    assert prompt(lab) == expected.split() and "⚠" not in status(lab)
    assert [each["value"] for each in controls(lab, "[data-control=temperature]")] == ["2.0"]


def test_a_link_keeps_any_words_in_its_own_language_and_refuses_unknown_ones():
    use(lab := labs.next_word(view="tables"), "word:1", "歌った")
    assert prompt(opened("next_word", link_of(lab))) == prompt(lab)
    settings = {"temperature": 1, "even": False, "unmasked": False}
    for words in (["猫", "が"], ["猫"] * 10):
        refusal("next_word", forged("next_word", {"words": words, **settings}))


def test_generate_goes_on_from_a_prompt(models):
    model = models[True]
    sentences = model.generate(prompt="鳥　は 本")
    assert sentences == model.generate(0, ["鳥", "は", "本"]) and len(sentences) == 24
    assert set(sentences) == {words for words in CORPUS if words[:3] == ("鳥", "は", "本")}
    for words, message in (
        (["猫", "が"], "「が」.*猫 は 魚"),
        ([], "0 語"),
        (["猫"] * 10, "10 語"),
    ):
        with pytest.raises(ValueError, match=message):
            model.generate(prompt=words)
