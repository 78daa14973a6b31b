"""What a lesson's page folds away, so that the rest reads from top to bottom."""

from itertools import takewhile

from bs4 import BeautifulSoup, Tag

from ..language import tr

_FOLLOWING = ".sliders input, [data-follows]"  # what the editable formula has


def _fold(body: BeautifulSoup, title: Tag, parts: list[Tag], kind: str) -> None:
    fold = title.wrap(body.new_tag("summary")).wrap(body.new_tag("details", attrs={"class": kind}))
    fold.extend(parts)


def _fold_sections(body: BeautifulSoup) -> None:
    """Fold the section with the editable formula, and each one that the notebook has folded."""
    for heading in body.find_all("h2", recursive=False):
        following = heading.find_next_siblings()
        parts = list(takewhile(lambda tag: tag.name != "h2", following))
        if any(part.has_attr("data-editable") and part.select(_FOLLOWING) for part in parts):
            _fold(body, heading, parts, "fold coding")
        elif heading.has_attr("data-folded"):
            _fold(body, heading, parts, "fold")


def _mark_for_paper(body: BeautifulSoup) -> None:
    """Tell print.css and the print menu what each part is."""
    for line in body.select("p:has(> a)"):  # of links alone, to the lab or to the book
        if line.text.startswith("▲") or len(line.contents) == 1:
            line["class"] = "screen-only"
    for question in body.select("h1 + p > strong")[:1]:  # the words after it say what to press
        for rest in list(question.next_siblings):
            rest.wrap(body.new_tag("span", attrs={"class": "screen-only"}))
    for details in body.select("details:not([class], .output *)"):
        details["data-part"] = "hints" if details.text.startswith(tr("Hint")) else "answers"
    cited = {link["href"] for link in body.select('a[href^="#"]:not(.fold *)')}
    for section in body.select(".fold"):
        is_cited = any(f"#{target['id']}" in cited for target in section.select("[id]"))
        section["data-part"] = "cited" if is_cited and not section.select(".lab") else "further"


def fold(body: BeautifulSoup) -> None:
    _fold_sections(body)
    _mark_for_paper(body)
