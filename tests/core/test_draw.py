"""The tables and figures that the notebooks show."""

import logging
import re
from decimal import ROUND_HALF_UP, Decimal
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import helpers
from helpers import book, figures, labs, show
from helpers.draw.palette import COLOURS, heat_style
from helpers.maths.rounding import fixed
from tests.support.board import cells, download, markup, parse, plain
from tests.support.colour import contrast
from tests.support.sliders import result

ODD = ["<b>", "$x$", "$\\bad{$"]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((-1e-9, 3), "0.000"),
        ((-np.inf, 2), "−∞"),
        ((-123.456, 3, 6), "-123.5"),
        ((2.5e8, 2, 6), "2.5e8"),
        ((1e300, 3), "1.00e300"),
    ],
)
def test_a_number_is_written_to_fit_its_places_and_width(arguments, text):
    assert fixed(*arguments) == text


def test_labels_stay_text():
    for shown in (show(ODD[0], np.eye(3), ODD, ODD), helpers.facts(ODD[0], ODD, [ODD])):
        markup = shown._repr_html_()
        assert "<b>" not in markup and "$x$" not in markup
        assert all(label in plain(markup) for label in ODD)


def test_symbols_get_subscripts_but_code_and_the_readers_words_do_not():
    def subscripts(markup):
        return [each.text() for each in parse(markup).css("sub, .ac-sub")]

    table = show("√d_kで割る", [[1], [2]], ["my_d_k", "<W_Q2>"], ["d_model"]).html
    assert subscripts(table) == ["k", "model", "Q2"] and "<W_Q2>" in plain(table)
    assert subscripts(download(labs.head_count(), "export:picture").decode())
    lab = labs.qkv(tokens=["d_v", "W_O", "それ"])
    assert set(subscripts(markup(lab))) == {"Q", "K", "V", "k"}
    failed = result(helpers.interact(lambda x: {}["d_k"], x=1))
    assert "d_k" in failed and not subscripts(failed)


def test_a_large_table_is_abridged_and_says_so():
    markup = show("A", np.arange(90_000).reshape(300, 300))._repr_html_()
    assert "300×300 のうち、一部を省略" in markup and ">89999<" in markup
    assert markup.count("<td") <= 110


def test_working_is_written_as_in_the_chapter(inputs):
    assert "k₁₂ = 1×(-1) + 0×1 + 1×1 + 0×1 = 0" in repr(helpers.working("k", inputs[0], inputs[2]))
    large = np.ones((30, 30))
    assert repr(helpers.working("s", large, large)).endswith("（残りは省略）")


def test_text_is_readable_on_every_shade_and_in_both_themes():
    """The ink is the page's own, with contrast to spare for a grey print. More is always bluer."""
    for paper, ink in ((255, "#000"), (17, "#fff")):
        shades = []
        for weight in np.linspace(0, 1, 101):
            *paint, opacity = map(float, re.findall(r"[\d.]+", heat_style(weight)))
            shades.append([round(paper + (part - paper) * opacity) for part in paint])
        assert min(contrast(f"#{bytes(rgb).hex()}", ink) for rgb in shades) >= 6
        blueness = [blue - red for red, _, blue in shades]
        assert blueness == sorted(blueness) and blueness[-1] > 20 * blueness[0]
    for light, dark in COLOURS.values():
        assert contrast(light, "#fff") >= 4.5 and contrast(dark, "#111") >= 4.5


def test_figures_hold_the_data_that_they_were_given(inputs):
    steps = helpers.attention(*inputs)
    axes = figures.heatmaps({"A": steps.A}, book.TOKENS).figure.axes[0]
    assert_array_equal(axes.images[0].get_array(), steps.A)
    assert axes.images[0].get_clim() == (0, 1)
    assert {text.get_position(): text.get_text() for text in axes.texts}[1, 2] == "0.894"
    axes = figures.bars("t", {"a": steps.A[0], "b": steps.A[2]}, book.TOKENS).figure.axes[0]
    assert [bar.get_height() for bar in axes.patches] == [*steps.A[0], *steps.A[2]]
    axes = figures.curves("t", [1, 2, 3], {"a": steps.A}, "x", "y").figure.axes[0]
    assert_array_equal([line.get_ydata() for line in axes.lines], steps.A)
    bins = figures.histograms("t", {"a": [0, 0, 0, 1]}, "x").figure.axes[0].patches
    assert [bar.get_height() for bar in bins] == [3, *[0] * 68, 1]
    texts = [text.get_text() for text in figures.attention_diagram(steps).figure.axes[0].texts]
    assert {"★ W$_{Q}$\n4×2", "X 入力\n3×4", "A 重み\n行ごとに softmax\n3×3"} <= set(texts)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("labels", [ODD, ["猫₁", "QKᵀ", "√d_k −∞"], ["同じ"] * 3])
def test_figures_lack_no_glyph_and_have_alt_text(labels, caplog):
    pictures = [
        figures.heatmaps({labels[0]: np.eye(3)}, labels),
        figures.bars(labels[1], {labels[2]: [0.2, 0.3, 0.5]}, labels),
        figures.curves(labels[0], [1, 10, 1000], {labels[1]: [1e-9, 1, 5]}, *labels[1:], log="xy"),
        figures.heads_diagram(3, 512, 8),
    ]
    with caplog.at_level(logging.WARNING):
        for picture in pictures:
            markup = picture._repr_html_()
            assert re.match('<img alt="[^"<]{15,}"', markup)
            ElementTree.fromstring(picture.to_bytes("svg"))
    assert not caplog.records


def test_four_real_heads_fit_a_laptop_screen():
    real = helpers.real_attention(helpers.realmodel.sentences()[0])
    figure = figures.heatmaps({str(n): real.A[0, n] for n in range(4)}, real.tokens).figure
    assert figure.get_figheight() * 96 < 600


@given(st.integers(-99_999, 99_999), st.integers(0, 4))
def test_a_five_rounds_away_from_zero_as_by_hand(digits, places):
    tie = Decimal(f"{digits}5").scaleb(-places - 1)
    by_hand = tie.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    assert plain(show("", [float(tie)], columns=[""], places=places).html) == str(by_hand)


def test_a_lab_and_a_working_round_a_five_away_from_zero_too():
    assert cells(labs.worked(X=[[0.125, 0.625]], W_V=np.eye(2)))["V", 0, 1] == "0.63"
    assert "0.063" in plain(helpers.working("s", [[0.25]], [[0.25]]).html)
    assert plain(show("", [2**53 - 1], columns=[""]).html) == str(2**53 - 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("token", "count"), [("とても長い九つの字", 4), ("長" * 1000, 1), ("w" * 1000, 1)], ids=range(3)
)
def test_a_long_token_leaves_a_heat_map_its_room(token, count):
    def size(name):
        picture = figures.heatmaps(dict.fromkeys(range(count), np.eye(3)), ["猫", name, "それ"])
        picture.to_bytes()
        return picture.figure.axes[0].get_position().size * picture.figure.get_size_inches()

    assert (size(token) > 0.9 * size("魚")).all()


def test_a_long_token_leaves_an_export_small():
    image = download(labs.worked(tokens=["猫", "長" * 1000, "それ"]), "export:svg")
    assert float(ElementTree.fromstring(image).get("width")) < 2500


def test_a_legend_takes_any_key():
    weights = {"_a": [0.5, 0.5], 0.1: [1, 0]}
    for picture in (
        figures.bars("", weights, ["a", "b"]),
        figures.curves("", [1, 2], weights, "", ""),
    ):
        assert [text.get_text() for text in picture.figure.legends[0].texts] == ["_a", "0.1"]
    assert "−∞" in show("S + M", [[0.5, -np.inf]], heat=True).html


def test_a_vector_in_facts_has_commas_only_between_its_numbers():
    row = ["v", np.array([1000, 2]), np.array([True, False])]
    assert plain(helpers.facts("", [], [row]).html) == "v(1000, 2)(1, 0)"
