"""What a lab's picture is drawn with. x runs from 0 to 100 across its width, and y is in em.

So on a board a picture stretches to any width while its text keeps its size. For a file, the same
calls give pixels.
"""

import math
import textwrap
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from html import escape

from ..language import tr
from ..maths.rounding import fixed
from .palette import COLOURS, HEAT, depth, strength, word_colour
from .symbols import typeset
from .table import Cell, Table
from .text import brief, clipped, digits_width, letters_width, percent, text_width

Point = tuple[float, float]
ROW = 1.75  # the height of a number's box
WIDTHS = (16, 18, 20, 23, 26, 34, 38, 44, 58, 72)  # em: those that board.css can tell apart
_NARROW_BAR = 28  # a narrower bar has no room for a number in either of its halves
_TALL = 24  # em: a shorter picture fills a screen better with its headings above its rows
_NARROW_CELL = 6  # a vector whose cells would be narrower is drawn on two lines
_CROWDED = 28  # em: words that need more would be too small to read on a phone
_LETTERS = 4.4  # how many of `clipped`'s pixels can still be read in a width of 1, on a phone
_FILE_EM = 15  # pixels to an em, in a file
_FILE_WIDTH = 48  # em


def needs(width: float) -> str:
    """The CSS class of something that needs so many em. board.css tells it whether it has them."""
    return f"ac-needs-{next((step for step in WIDTHS if width <= step), 'more')}"


def centres(count: int, left: float = 0, right: float = 100) -> list[float]:
    return [left + (right - left) * (index + 0.5) / count for index in range(count)]


def reach_of(largest: float, least: float) -> float:
    """The end of an axis that holds `largest`. It grows by doubling, so that it seldom changes."""
    return least * 2.0 ** math.ceil(math.log2(max(largest / least, 1)))


def _tone(tone: str) -> str:
    """A key of COLOURS, a colour, or nothing for the ink."""
    if tone.startswith("#"):
        return f'color="{tone}"'
    return f'class="ac-{tone}"' if tone else ""


@dataclass
class Pen:
    """A picture function draws with one, and then sets its `height` and its `alt`.

    A `tone` is a key of palette.COLOURS, "soft" for grey, a colour such as "#8f66e0", or "" for
    the text's colour. `more` holds further SVG attributes.
    """

    tables: Mapping[str, Table]
    pick: Cell | None = None
    sources: frozenset[Cell] = frozenset()
    to_file: bool = False
    still: bool = False  # no word or number can be pressed
    height: float = 0
    alt: str = ""  # what the picture says, in words
    square: float = 0  # its width in em, if it must keep its proportions
    margin: bool = False  # whether it has headings, which stand beside a tall one if there is room
    _under: list[str] = field(default_factory=list)
    _over: list[str] = field(default_factory=list)
    _controls: list[str] = field(default_factory=list)
    _has_tab_stop: bool = False  # whether a number is in the Tab order yet

    def _x(self, x: float) -> str:
        return f"{x * self._width / 100:.1f}" if self.to_file else f"{x:.2f}%"

    def _y(self, y: float) -> str:
        return f"{y * _FILE_EM:.1f}" if self.to_file else f"{y:.2f}em"

    @property
    def _width(self) -> float:
        return _FILE_EM * (self.square or _FILE_WIDTH)

    def _rect(self, x: float, y: float, width: float, height: float, more: str) -> str:
        return (
            f'<rect x="{self._x(x)}" y="{self._y(y)}" width="{self._x(width)}" '
            f'height="{self._y(height)}" {more}/>'
        )

    def _text(self, x: float, y: float, text: str, more: str = "") -> str:
        return f'<text x="{self._x(x)}" y="{self._y(y)}" {more}>{escape(text)}</text>'

    def _fitted(self, x: float, y: float, text: str, room: float, more: str) -> str:
        """Text that has its full size in a picture `room` em wide, and shrinks in a narrower one."""
        if self.square:  # that picture shrinks as a whole
            return self._text(x, y, text, more)
        size = f'class="ac-fitted" style="--room:{room:.1f}"'
        if self.to_file:
            size = f'font-size="{min(_FILE_EM, self._width / room):.1f}"'
        return f'<text x="{self._x(x)}" y="{self._y(y)}" {more}><tspan {size}>{escape(text)}</tspan></text>'

    # Shapes

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        tone: str,
        fill: float,
        more: str = "",
    ) -> None:
        look = f'{_tone(tone)} fill-opacity="{fill:.2f}" {more}'
        self._over.append(self._rect(x, y, width, height, look))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        tone: str = "",
        anchor: str = "middle",
        *,
        bold: bool = False,
        width: float = 0,
    ) -> None:
        """Given a `width`, the text shrinks to fit it, and is cut short only if that would not do."""
        more = f'{_tone(tone)} text-anchor="{anchor}"' + (' font-weight="bold"' if bold else "")
        if width:
            text = clipped(text, _LETTERS * width)
            room = 100 * (letters_width(text) * (1.1 if bold else 1) + 0.1) / width
            self._over.append(self._fitted(x, y, text, room, more))
        else:
            self._over.append(self._text(x, y, text, more))

    def heading(self, y: float, words: str, symbol: str, tone: str = "") -> None:
        """Names the row that begins at `y`: plain words first, and the symbol second."""
        self.margin = True
        after = f'<tspan class="ac-soft ac-after" font-weight="normal"> {escape(symbol)}</tspan>'
        below = f'<text y="{self._y(y + 0.55)}"><tspan class="ac-soft ac-below">{escape(symbol)}</tspan></text>'
        self._over.append(
            f'<g class="ac-heading" text-anchor="start"><text y="{self._y(y - 0.65)}" {_tone(tone)} '
            f'font-weight="bold">{escape(words)}{after}</text>'
            + ("" if self.to_file else below)
            + "</g>"
        )

    def _path(self, commands: str, points: Sequence[Point], more: str) -> None:
        """`commands` has an SVG path letter for each point. A space continues the last command."""
        wide, high = (self._width / 100, _FILE_EM) if self.to_file else (1, 1)
        steps = (
            f"{c}{x * wide:.2f} {y * high:.2f}" for c, (x, y) in zip(commands, points, strict=True)
        )
        self._under.append(f'<path d="{"".join(steps)}" {more}/>')

    def line(
        self,
        points: Sequence[Point],
        tone: str,
        thick: float = 0.12,
        more: str = "",
        *,
        curved: bool = False,
    ) -> None:
        """A line through these points. A curved one takes the four points of a Bézier curve."""
        look = f'{_tone(tone)} fill="none" stroke="currentColor" stroke-width="{self._y(thick)}" {more}'
        self._path("MC  " if curved else "M".ljust(len(points)), points, look)

    def dot(self, point: Point, tone: str, size: float = 0.8, more: str = "") -> None:
        """A line of almost no length, since a circle would stretch with the picture."""
        self.line(
            [point, (point[0] + 0.01, point[1])], tone, size, f'stroke-linecap="round" {more}'
        )

    def flow(
        self, start: Point, end: Point, tone: str, thick: float = 0.12, more: str = ""
    ) -> None:
        """A curve that leaves and arrives upright."""
        middle = (start[1] + end[1]) / 2
        self.line(
            [start, (start[0], middle), (end[0], middle), end], tone, thick, more, curved=True
        )

    def arc(self, start: Point, end: Point, rise: float, tone: str, weight: Cell) -> None:
        """As thick as the weight. It rises between two points of one line, and loops on one point."""
        (a, y), (b, landing) = start, end
        thick = 1.1 * min(abs(self.value(weight)), 1)
        more = f'stroke-opacity="0.75" data-arc="{weight}"'
        if landing != y:
            return self.flow(start, end, tone, thick, f'stroke-opacity="0.4" data-arc="{weight}"')
        spread, top = (0, y - rise * (0.75 + abs(a - b) / 150)) if a != b else (7, y - rise * 0.7)
        self.line(
            [start, (a - spread, top), (b + spread, top), end], tone, thick, more, curved=True
        )

    def ribbon(self, start: Point, end: Point, wholes: Point, tone: str, weight: Cell) -> None:
        """A band whose left edge runs from `start` to `end`. It is weight × `wholes` wide there."""
        (a, top), (b, bottom) = start, end
        middle = (top + bottom) / 2
        c, d = (x + whole * self.value(weight) for x, whole in zip((a, b), wholes, strict=True))
        down = [(a, top), (a, middle), (b, middle), (b, bottom)]
        up = [(d, bottom), (d, middle), (c, middle), (c, top)]
        self._path(
            "MC  LC  ", down + up, f'{_tone(tone)} fill-opacity="0.5" data-ribbon="{weight}"'
        )

    @contextmanager
    def shifted(self, x: float) -> Iterator[None]:
        """What is drawn inside is shifted by x, and glides as one piece when x changes."""
        if self.to_file:
            self._over.append(f'<g transform="translate({self._x(x)})">')
        else:
            self._over.append(f'<g style="transform:translateX({x:.2f}%)">')
        yield
        self._over.append("</g>")

    def control(self, box: tuple[float, float, float, float], markup: str) -> None:
        """A native control that stands in the picture. A file has none."""
        place = "left:{:.2f}%;top:{:.2f}em;width:{:.2f}%;height:{:.2f}em".format(*box)
        self._controls.append(f'<div class="ac-inset" style="{place}">{markup}</div>')

    # Numbers

    def value(self, cell: Cell) -> float:
        """The cell's value, or 0 while the stepper hides it."""
        table = self.tables[cell.key]
        return float(table.values[cell[1:]]) if table.reveals(cell.row) else 0

    def number(
        self,
        cell: Cell,
        box: tuple[float, float, float, float],
        shapes: str = "",
        *,
        places: int | None = None,
        within: Point | None = None,
        as_percent: bool = False,
    ) -> None:
        """A number that can be picked, over its shapes. Its digits stand in the middle of the box,
        or of the part of it that is `within` two values of x. They shrink to fit."""
        x, y, width, height = box
        if within:
            x, width = within[0], within[1] - within[0]
        table = self.tables[cell.key]
        if not table.reveals(cell.row):
            self._over.append(f"<g>{shapes}{self._text(x + width / 2, y + height / 2, '?')}</g>")
            return
        value = self.value(cell)
        text = brief(table.text(*cell[1:]) if places is None else fixed(value, places, 5), value)
        text = percent(value) if as_percent else text
        room = 100 * (digits_width(text) + 0.1) / width
        body = shapes + self._fitted(x + width / 2, y + height / 2, text, room, 'class="ac-digits"')
        if self.to_file or self.still:
            self._over.append(f'<g data-cell="{cell}">{body}</g>' if self.still else body)
            return
        mark = "ac-source" if cell in self.sources else ""
        if cell == self.pick:
            mark = "ac-picked"
        stop = not self._has_tab_stop  # Tab reaches the first number, and arrow keys the rest
        self._has_tab_stop = True
        self._over.append(
            f'<g data-cell="{cell}" role="button" tabindex="{0 if stop else -1}" '
            f'aria-label="{escape(table.name_in_words(*cell[1:]))} {text}">{body}'
            + self._rect(*box, f'rx="4" class="ac-frame {mark}"')
            + "</g>"
        )

    def strip(
        self,
        key: str,
        row: int,
        middle: float,
        y: float,
        width: float,
        tone: str | list[str],
        height: float = ROW,
    ) -> None:
        """A vector as shaded cells."""
        count = self.tables[key].values.shape[1]
        tones = [tone] * count if isinstance(tone, str) else tone
        lines = 2 if width / count < _NARROW_CELL and count > 1 and height == ROW else 1
        across, high = math.ceil(count / lines), height if lines == 1 else 1.05
        places = centres(across, middle - width / 2, middle + width / 2)
        for j in range(count):
            line, place = divmod(j, across)
            top = y + height / 2 + high * (line - lines / 2)
            self.shaded(Cell(key, row, j), places[place], top, width / across, tones[j], high)

    def shaded(
        self, cell: Cell, middle: float, y: float, width: float, tone: str, height: float = ROW
    ) -> None:
        """A number, shaded by its size. A negative one is red, with a dashed edge."""
        value = self.value(cell)
        places = (2 if width >= 11 else 1) - (abs(value) >= 10)
        box = (middle - 0.48 * width, y, 0.96 * width, height)
        look = (
            f'rx="4" fill-opacity="{strength(value):.2f}" stroke="currentColor" stroke-dasharray="3 2" '
            f'stroke-width="{int(value < 0)}"'
        )
        shading = f"<g {_tone('minus' if value < 0 else tone)}>{self._rect(*box, look)}</g>"
        self.number(cell, box, shading, places=places)

    def bar(
        self,
        cell: Cell,
        middle: float,
        y: float,
        width: float,
        tone: str,
        reach: float = 0,
        places: int | None = None,
        *,
        as_percent: bool = False,
    ) -> None:
        """A bar from 0 to 1. With `reach`, its axis runs from -reach / 3 to reach instead.

        Its number stands on the bar or after it, whichever has more room. A narrow bar runs under it.
        """
        value, left = self.value(cell), middle - width / 2
        zero = left + width / 4 if reach else left
        length = (left + width - zero) * abs(value) / (reach or 1)
        start = zero - length if value < 0 else zero
        look = (
            f'rx="2" {_tone("minus" if value < 0 else tone)} fill-opacity="0.45" data-bar="{cell}"'
        )
        top, high, within = y + ROW - 0.4, 0.4, None
        if width >= _NARROW_BAR:
            end, right = max(zero, start + length), left + width
            top, high, within = y, ROW, (zero, end) if end - zero > right - end else (end, right)
        shapes = self._rect(left, y, width, ROW, 'rx="4" fill-opacity="0.05"')
        shapes += self._rect(zero - 0.1, top, 0.2, high, 'fill-opacity="0.4"') if reach else ""
        shapes += self._rect(start, top, length, high, look)
        box = (left, y, width, ROW)
        self.number(cell, box, shapes, places=places, within=within, as_percent=as_percent)

    def heat(self, cell: Cell, box: tuple[float, float, float, float]) -> None:
        look = f'rx="2" fill="{HEAT}" fill-opacity="{depth(self.value(cell)):.2f}"'
        self.number(cell, box, self._rect(*box, look), places=2)

    # Words

    @contextmanager
    def word_button(self, index: int, name: str, *, chosen: bool) -> Iterator[None]:
        """Pressing what is drawn inside makes the picture follow that word."""
        action = (
            f'data-action="word" data-value="{index}" role="button" tabindex="0" '
            f'aria-pressed="{"true" if chosen else "false"}" aria-label="{escape(name)}"'
        )
        self._over.append("<g>" if self.to_file or self.still else f"<g {action}>")
        yield
        self._over.append("</g>")

    def words(
        self,
        names: Sequence[str],
        y: float,
        chosen: int | None = None,
        *,
        left: float = 0,
        press: bool = True,
        tones: Sequence[str] = (),
        faint: int | None = None,
    ) -> float:
        """A sentence, greyed from `faint` on. Returns where it ends. Words shrink to fit, but in a
        crowded sentence they are written downwards where they do not fit."""
        pitch = (100 - left) / len(names)
        longest = min(6, max(text_width(name, 1) for name in names))
        room = 100 * (longest + 0.2) / pitch
        height = 2.8 if room <= _CROWDED else max(2.8, longest + 0.6)
        width = min(0.94 * pitch, max(24, 5.5 * longest))
        turned = ' writing-mode="tb"' if self.to_file and room > _FILE_WIDTH else ""
        for index, (name, x) in enumerate(zip(names, centres(len(names), left), strict=True)):
            tone = tones[index] if tones else word_colour(index)
            fill = 0.15 if tone == "soft" else 0.3
            grey = faint is not None and index >= faint
            if grey:
                tone, fill = "soft", 0.05
            look = (
                f'rx="10" {_tone(tone)} fill-opacity="{fill}" stroke="currentColor" '
                f'stroke-width="{3 if index == chosen else 0}"'
            )
            style = f'class="ac-word {needs(room)}{" ac-soft" if grey else ""}" font-weight="bold"{turned}'
            middle = (x, y + height / 2)
            with self.word_button(index, name, chosen=index == chosen) if press else nullcontext():
                self._over.append(self._rect(x - width / 2, y, width, height, look))
                self.box(x - width / 2, y - 0.3, width, height + 0.6, "", 0)  # room for a finger
                if room <= _CROWDED:
                    self.text(*middle, name, "soft" if grey else "", bold=True, width=width)
                else:
                    self._over.append(self._text(*middle, clipped(name, 13 * 6), style))
        return y + height

    # The finished picture

    def on_board(self) -> str:
        root = 'fill="currentColor" text-anchor="middle"'
        size = (
            f'viewBox="0 0 {14 * self.square:.0f} {14 * self.height:.0f}" font-size="14" class="ac-square"'
            if self.square
            else f'height="{self.height:.2f}em"'
        )
        classes = "ac-picture ac-margin" if self.margin and self.height > _TALL else "ac-picture"
        return (
            f'<div class="{classes}" style="--tall:{self.height:.1f}">'
            f'<svg role="group" aria-label="{escape(self.alt)}" width="100%" {size} {root}>'
            f'<svg viewBox="0 0 100 {self.height:.2f}" preserveAspectRatio="none">{"".join(self._under)}</svg>'
            f"{''.join(self._over)}</svg>{''.join(self._controls)}</div>"
        )

    def as_file(self, headline: str) -> str:
        fitting = len(headline) * self._width / text_width(headline or " ", _FILE_EM)
        lines = textwrap.wrap(clipped(headline, 2000), max(1, int(fitting)))
        heading = "".join(
            f'<text x="15" y="{22 + 20 * index}" text-anchor="start" font-weight="bold">{escape(line)}</text>'
            for index, line in enumerate(lines)
        )
        top = 30 + 20 * len(lines)
        width, height = self._width + 30, top + _FILE_EM * self.height + 15
        colours = "".join(f".ac-{name}{{color:{light}}}" for name, (light, _) in COLOURS.items())
        return typeset(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" '
            f'font-family="sans-serif" font-size="{_FILE_EM}" fill="currentColor" text-anchor="middle" '
            f'dominant-baseline="central"><title>{escape(clipped(headline, 2000))}</title>'
            f"<desc>{escape(clipped(self.alt, 9000))}</desc>"
            f'<style>{colours}.ac-soft{{color:#555}}</style><rect width="100%" height="100%" fill="#fff"/>'
            f'{heading}<g transform="translate(15 {top})">{"".join(self._under + self._over)}</g></svg>'
        )

    def as_image(self, headline: str, more: str = "") -> str:
        """An <img>, which keeps its styles to itself and needs no trusted notebook."""
        svg = b64encode(self.as_file(headline).encode()).decode()
        alt = escape(tr("{title} ({details})", title=headline, details=self.alt))
        return f'<img alt="{alt}"{more and " " + more}\nsrc="data:image/svg+xml;base64,{svg}">\n'


def describe_shares(names: Sequence[str], weights: Sequence[float]) -> str:
    """Each word with its weight, for a picture's alt text."""
    return tr(", ").join(
        f"{name} {fixed(weight, 2)}" for name, weight in zip(names, weights, strict=True)
    )
