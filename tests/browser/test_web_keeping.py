"""In Chromium: the reader's values across links, reloads, Back and the language switch."""

from threading import Event

import pytest

from helpers import labs
from tests.support import DATA, board
from tests.support.page import (
    WORKED,
    button,
    code_cells,
    expect,
    fill_storage,
    from_menu,
    headline,
    live,
    named,
    slider,
)


@pytest.fixture
def link(site, monkeypatch):
    """A teacher's, on which それ → 魚 is 0.673."""
    monkeypatch.setenv("ATTENTION_SITE", site.url)
    board.slide(lab := labs.worked(), "W_Q", 1, 2, 0)
    board.use(lab, "share")
    return board.control(lab, ".ac-link")["value"]


def test_back_does_not_apply_a_link_again_and_reset_does(site, page, link):
    site.held["library.zip"] = Event()
    page.goto(link)
    page.get_by_role("link", name="▲ ラボへ").first.click()
    site.held.pop("library.zip").set()
    expect(headline(lab := live(page))).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")
    slider(lab, "W_Q:0:1").fill("2")
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.972）")
    page.go_back()
    expect(page).to_have_url(site.url + WORKED)
    # Once this is answered, a link would have been too.
    from_menu(lab, named(lab, "open:W_K:0:0")).click()
    expect(slider(lab, "W_K:0:0")).to_be_visible()
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.972）")
    named(lab, "reset").click()
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")


def test_a_link_and_a_move_survive_a_reload_before_python_has_arrived(site, page, link):
    site.held["library.zip"] = Event()
    page.goto(link)
    slider(page, "W_Q:2:0").fill("3")
    page.reload()
    site.held.pop("library.zip").set()
    expect(headline(lab := live(page))).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")
    expect(slider(lab, "W_Q:2:0")).to_have_value("3")


def test_a_value_typed_without_enter_survives_the_switch_and_a_reload(site, page):
    page.goto(site.url + WORKED)
    live(page).locator('[data-typed="W_Q:0:1"]').fill("0")
    page.get_by_role("link", name="English").click()
    expect(page).to_have_url(f"{site.url}en/{WORKED}")
    expect(headline(live(page))).to_have_text("“it” looks most at “fish” (0.673)")
    live(page).locator('[data-typed="W_Q:0:1"]').fill("2")
    page.reload()
    expect(headline(live(page))).to_have_text("“it” looks most at “fish” (0.972)")


def test_an_opened_file_survives_a_reload(site, page):
    page.goto(site.url + WORKED)
    from_menu(lab := live(page), named(lab, "drawer")).click()
    with page.expect_file_chooser() as chooser:
        named(lab, "file:scene").click()
    chooser.value.set_files(DATA / "scene-v2.json")
    expect(lab).to_contain_text("を読み込みました")
    opened = headline(lab).inner_text()
    page.reload()
    expect(live(page)).to_contain_text("前に動かした値の続きです")
    expect(headline(lab)).to_have_text(opened)


@pytest.mark.parametrize("carried", ["%", '[{"kept":"","events":[{"type":"save"}]}]'])
def test_forged_events_in_the_address_do_nothing(site, page, carried):
    page.on("download", (downloads := []).append)
    page.goto(f"{site.url}{WORKED}#carry={carried}")
    expect(live(page).get_by_role("status")).to_have_text(
        "「それ」は「魚」をいちばん見ます（0.894） （本の値のまま）"
    )
    assert downloads == []


@pytest.mark.parametrize("work", ["lab", "code"])
def test_work_that_cannot_be_stored_stays_on_screen_and_the_reader_is_told(site, page, work):
    page.goto(f"{site.url}licences.html")
    fill_storage(page)
    formula, _ = code_cells(page, site.url + WORKED)
    lab, notice = live(page), page.locator("#unsaved")
    expect(notice).to_be_hidden()
    control = slider(lab, "W_Q:0:1") if work == "lab" else formula.locator("textarea")
    control.fill("2")
    expect(notice).to_contain_text("保存できません", use_inner_text=True)
    button(notice, "閉じる").click()
    expect(notice).to_be_hidden()
    expect(control).to_have_value("2")
