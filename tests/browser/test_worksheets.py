"""Worksheets, printed by Chromium."""

import re

import pytest

from helpers.cli import main


@pytest.mark.parametrize("options", [["--masked"], ["--balanced", "--no-code"]])
def test_each_student_gets_one_a4_page_and_a_class_one_page_to_mark_by(
    page, tmp_path, options, language
):
    main(["worksheet", "--out", str(tmp_path), "--count", "45", "--lang", language, *options])
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 704, "height": 1000})  # A4, less its margins
    for name, pages in (("worksheets", 45), ("key", 45), ("marking", 1)):
        page.set_content((tmp_path / f"{name}.html").read_text(encoding="utf-8"))
        assert page.evaluate("document.documentElement.scrollWidth") == 704
        pdf = page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/MediaBox \[0 0 59[45][.\d]* 84[12]", pdf)) == pages
