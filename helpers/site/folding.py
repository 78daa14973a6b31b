"""What a lesson's page folds away, so that the rest reads from top to bottom."""

from itertools import takewhile

from bs4 import BeautifulSoup, Tag

from ..language import tr


def _fold(body: BeautifulSoup, title: Tag, parts: list[Tag], kind: str) -> None:
    fold = title.wrap(body.new_tag("summary")).wrap(body.new_tag("details", attrs={"class": kind}))
    fold.extend(parts)


def _fold_sections(body: BeautifulSoup) -> None:
    """Fold the section with the editable formula, and each one after the summary's rule."""
    for heading in body.find_all("h2", recursive=False):
        following = heading.find_next_siblings()
        parts = list(takewhile(lambda tag: tag.name not in ("h2", "hr"), following))
        if any(part.has_attr("data-editable") for part in parts):
            _fold(body, heading, parts, "fold coding")
        elif heading.find_previous_sibling("hr"):
            _fold(body, heading, parts, "fold")
    for rule in body.find_all("hr", recursive=False)[1:]:  # the footer repeats the summary's links
        for part in [*rule.find_next_siblings("p"), rule]:
            part.decompose()


def _shorten_marks(body: BeautifulSoup) -> None:
    """Agreement with the book takes one small line, which opens on any differences in rounding."""
    for mark in body.select(".output div[lang]"):
        summary, *details = mark.stripped_strings
        if not summary.startswith("✓"):
            continue
        mark.clear()
        if details:
            mark.name = "details"
            mark.attrs = {"class": "mark"}
            mark.append(body.new_tag("summary", string=tr("✓ 丸め方を除いて、本と一致")))
            mark.extend(body.new_tag("div", string=line) for line in [summary[2:], *details])
        else:
            mark.string = tr("✓ 本と一致")
            mark.attrs = {"class": "mark", "title": summary[2:]}


def _mark_navigation(body: BeautifulSoup) -> None:
    """Mark each line of links to the labs and the other sections, so that it is not printed."""
    for line in body.select('p:has(> a[href^="#lab-"])'):
        if line.get_text().startswith("▲"):
            line["class"] = "navigating"


def fold(body: BeautifulSoup) -> None:
    _fold_sections(body)
    _shorten_marks(body)
    _mark_navigation(body)
