"""Self-contained HTML that prints on A4."""

from collections.abc import Iterable

from ..draw.symbols import typeset
from ..language import spoken

_STYLE = """
@page { size: A4; margin: 12mm }
body { margin: 0; background: #fff }
section { width: 186mm; margin: 0 auto; color: #000; break-inside: avoid;
  font: 10pt/1.45 "Yu Gothic", "Hiragino Sans", "Noto Sans CJK JP", sans-serif }
section + section { break-before: page }
@media screen { section { padding: 10mm 0; border-bottom: 1px dashed #888 } }
header { display: flex; justify-content: space-between; align-items: baseline; border-bottom: 2px solid }
h1 { margin: 0; font-size: 14pt } h2 { margin: 2.5mm 0 1mm; font-size: 10.5pt } p { margin: 1.5mm 0 }
table { border-collapse: collapse } th { font-weight: normal } thead th { font-size: 8.5pt; color: #444 }
td, th { padding: 0 9px }
tbody td { border: 1px solid #555; text-align: center; background: none !important }
.blank tbody td { width: 11mm; height: 7mm }
.key * { font-size: 9pt !important; line-height: 1.3 !important; min-width: 0 !important }
.key h1 { font-size: 13pt !important }
code { font: bold 11pt monospace }
"""


def page(title: str, beside: str, body: str, style: str = "") -> str:
    return f'<section class="{style}"><header><h1>{title}</h1><span>{beside}</span></header>{typeset(body)}</section>'


def document(title: str, pages: Iterable[str], style: str = "") -> bytes:
    head = f'<meta charset="utf-8"><title>{title}</title><style>{_STYLE}{style}</style>'
    body = "\n".join(pages)
    return f'<!doctype html>\n<html lang="{spoken()}"><head>{head}</head><body>\n{body}\n</body></html>\n'.encode()
