"""What a lesson's page folds away, so that the rest reads from top to bottom."""

from itertools import takewhile

from bs4 import BeautifulSoup, Tag

from ..language import tr


def _fold(body: BeautifulSoup, title: Tag, parts: list[Tag], kind: str) -> None:
    fold = title.wrap(body.new_tag("summary")).wrap(body.new_tag("details", attrs={"class": kind}))
    fold.extend(parts)


def _sections(body: BeautifulSoup) -> None:
    """Changing the formula, and each section after the rule under the summary."""
    for heading in body.find_all("h2", recursive=False):
        parts = list(
            takewhile(lambda it: it.name not in ("h2", "hr"), heading.find_next_siblings())
        )
        if any(part.has_attr("data-editable") for part in parts):
            _fold(body, heading, parts, "fold coding")
        elif heading.find_previous_sibling("hr"):
            _fold(body, heading, parts, "fold")
    for rule in body.find_all("hr", recursive=False)[1:]:  # it repeats the summary's links
        for part in [*rule.find_next_siblings("p"), rule]:
            part.decompose()


def _marks(body: BeautifulSoup) -> None:
    """Agreement with the book takes one small line, which opens on any differences in rounding."""
    for mark in body.select(".output div[lang]"):
        said, *details = mark.stripped_strings
        if not said.startswith("✓"):
            continue
        mark.clear()
        if details:
            mark.name, mark.attrs = "details", {"class": "mark"}
            mark.append(body.new_tag("summary", string=tr("✓ 丸め方を除いて、本と一致")))
            mark.extend(body.new_tag("div", string=line) for line in [said[2:], *details])
        else:
            mark.string, mark.attrs = tr("✓ 本と一致"), {"class": "mark", "title": said[2:]}


def _navigation(body: BeautifulSoup) -> None:
    """A line of links to the labs and the other sections, which paper has no use for."""
    for line in body.select('p:has(> a[href^="#lab-"])'):
        if line.get_text().startswith(("▶", "▲")):
            line["class"] = "navigating"


def fold(body: BeautifulSoup) -> None:
    _sections(body)
    _marks(body)
    _navigation(body)
