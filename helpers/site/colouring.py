"""Colour a page's terms. In JupyterLab, the plugin's prose.js does the same."""

import re

from bs4 import BeautifulSoup, Tag

from ..draw.terms import TERMS, UNCOLOURED


def colour_words(html: str) -> str:
    """A Markdown cell's HTML, with a span round each term."""
    prose = BeautifulSoup(html, "html.parser")
    for tone, term in TERMS.items():
        for text in prose.find_all(string=re.compile(term.words)):
            if text.find_parent(list(UNCOLOURED)):
                continue
            pieces = re.split(f"({term.words})", str(text))  # the odd ones are the term
            span = {"class": f"ac-{tone}"}
            text.replace_with(
                *(
                    prose.new_tag("span", attrs=span, string=piece) if index % 2 else piece
                    for index, piece in enumerate(pieces)
                )
            )
    return str(prose)


def colour_symbols(formula: Tag) -> None:
    """Colour the letters of a formula that KaTeX has typeset."""
    for tone, term in TERMS.items():
        for letter in formula.select(".mathnormal"):
            if letter.string == term.symbol:
                letter["class"] = " ".join([*letter.get_attribute_list("class"), f"ac-{tone}"])
