"""In real JupyterLab: goals, learning and the next word."""

import pytest

from tests.support.page import button, cell, expect, from_menu, headline, showing, slider
from tools.browser import bring_into_view, resize


@pytest.mark.parametrize("size", [(390, 844), (683, 768), (1366, 768)], ids=str)
def test_a_goal_is_met_with_its_card_in_sight(lab, size):
    resize(lab.page, *size)
    for _ in range(3):
        button(lab, "次の問題").click()
    expect(lab.locator(".ac-verdict")).to_contain_text("まだです")
    for entry, value in (("W_Q:0:0", "3"), ("W_Q:1:0", "1")):
        slider(lab, entry).fill(value)
    expect(lab.locator(".ac-verdict")).to_contain_text("達成")
    bring_into_view(lab)
    for part in (lab.locator(".ac-verdict"), slider(lab, "W_Q:1:0"), cell(lab, "A:2:0")):
        expect(part).to_be_in_viewport(ratio=1)


def test_a_typed_sentence_learns_while_the_sliders_move(lab):
    from_menu(lab, lab.get_by_label("文", exact=True)).fill("犬 骨 それ")
    lab.page.keyboard.press("Enter")
    expect(lab.get_by_role("status")).to_contain_text("仮の値")
    cell(lab, "A:2:1").click()
    button(lab, "▶「それ」が「骨」を見るように学習").click()
    expect(lab.get_by_role("status")).to_contain_text("になりました")
    expect(headline(lab)).to_contain_text("「骨」をいちばん見ます（0.9")
    expect(slider(lab, "W_Q:0:0")).not_to_have_value("0")
    button(lab, "元に戻す").click()
    expect(slider(lab, "W_Q:0:0")).to_have_value("0")


def test_the_prompt_is_built_from_menus_and_a_button(jupyter):
    with showing(jupyter, "labs.next_word(view='tables')") as lab:
        lab.get_by_label("3 語目").select_option("水")
        expect(headline(lab)).to_contain_text("次に来るのは「飲んだ」")
        from_menu(lab, button(lab, "1 語目から")).click()
        lab.get_by_label("語を足す").select_option("は")
        expect(lab.get_by_label("2 語目").locator(":checked")).to_have_text("は")
        expect(lab.get_by_label("語を足す")).to_have_value("0")
        button(lab, "次の語を引く ▶").click()
        expect(headline(lab)).to_contain_text("次に来るのは「を」")
