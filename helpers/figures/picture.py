"""A matplotlib figure with Japanese fonts and alt text, leaving the reader's settings alone."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from io import BytesIO

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from PIL import Image

from ..draw.palette import SERIES
from ..draw.symbols import SYMBOL
from ..language import spoken, tr
from ..lesson.show import Shown

with mpl.rc_context():
    import matplotlib_fontja  # noqa: F401  (registers IPAexGothic)

DPI = 128


@contextmanager
def style() -> Iterator[None]:
    with mpl.rc_context():
        mpl.rcdefaults()
        fonts = ["IPAexGothic", "DejaVu Sans"]  # the former lacks ₁₂₃ and ᵀ, and its “ ” are wide
        mpl.rcParams["font.family"] = fonts if spoken() == "ja" else fonts[::-1]
        mpl.rcParams["font.size"] = 11
        mpl.rcParams["text.parse_math"] = False  # a token such as $x$ stays text
        mpl.rcParams["mathtext.default"] = "regular"  # a subscript has the font of its label
        mpl.rcParams["axes.spines.top"] = mpl.rcParams["axes.spines.right"] = False
        mpl.rcParams["axes.prop_cycle"] = cycler(color=SERIES)
        mpl.rcParams["legend.frameon"] = False
        mpl.rcParams["svg.hashsalt"] = "attention"
        yield


def set_symbols(text: Text) -> None:
    """Gives W_Q and d_k their subscripts. A label with maths has no fallback font, so it is done
    only if one font has all of the label's characters."""
    label = text.get_text()
    if not SYMBOL.search(label) or "$" in label:
        return
    for family in mpl.rcParams["font.family"]:
        font = get_font(findfont(family))
        if all(font.get_char_index(ord(character)) for character in label.replace("\n", "")):
            maths = SYMBOL.sub(lambda symbol: "{}$_{{{}}}$".format(*symbol[0].split("_")), label)
            text.set(text=maths, parse_math=True, family=family)
            return


@dataclass(frozen=True, repr=False)
class Picture:
    figure: Figure
    alt: str

    def to_bytes(self, kind: str = "png") -> bytes:
        buffer = BytesIO()
        unstamped = {"Software": None} if kind == "png" else {"Date": None}
        with style():
            self.figure.savefig(buffer, format=kind, dpi=DPI, metadata=unstamped)
        return buffer.getvalue()

    def __repr__(self) -> str:
        return tr("Figure: {alt}", alt=self.alt)

    @property
    def _width(self) -> int:
        return round(self.figure.get_figwidth() * 96)

    def _img(self, style: str = "") -> str:
        small = BytesIO()  # with few colours, the PNG is a quarter of the size
        image = Image.open(BytesIO(self.to_bytes())).convert("RGB")
        image.quantize(40, Image.Quantize.MAXCOVERAGE).save(small, "png", optimize=True)
        png = b64encode(small.getvalue()).decode()
        return f'<img alt="{escape(self.alt)}" class="ac-figure" width="{self._width}"{style}\nsrc="data:image/png;base64,{png}">\n'

    def _repr_html_(self) -> str:
        """Not a bare PNG, to which JupyterLab gives no alt text."""
        return self._img()

    def _shown(self) -> Shown:
        return Shown(self._img(), repr(self))

    def __radd__(self, other: Shown) -> Shown:
        return other + self._shown()

    def __add__(self, other: "Picture | Shown") -> Shown:
        """Two pictures shrink alike to as little as 0.6. With less room, one is above the other."""
        if not isinstance(other, Picture):
            return self._shown() + other
        images = "".join(
            picture._img(
                f' style="flex:{picture._width} 1 {picture._width * 0.6:.0f}px;min-width:0;max-width:min(100%,{picture._width}px);margin:0"',
            )
            for picture in (self, other)
        )
        row = f'<div style="display:flex;flex-wrap:wrap;align-items:flex-start">{images}</div>'
        return Shown(row, f"{self!r}\n{other!r}")
