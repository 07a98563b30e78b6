"""Colours, marks and text, for every picture of a world."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor, ImageDraw, ImageFont

PAPER, INK, FAINT = "#faf8f4", "#1e2024", "#6a6d74"
NIGHT, MIST, TRACK = "#12161d", "#98a2b3", "#2a313d"
AGENT, ALARM = "#ffffff", "#ff5a4f"
SERVICE_COLORS = ("#38b6ff", "#c77dff", "#ff8a3d", "#f4e04d", "#ff6b9d", "#3ddc84")
"""In the order of `SERVICES`. They are the same in every scenario, so that charts can be compared."""
IDLE = "#aab2bf"
"""An artifact that supplies nothing."""

Pixels = NDArray[np.uint8]


class Mark(NamedTuple):
    shape: Literal["square", "dot", "diamond"]
    color: str
    letter: str = ""


def colors(names: Iterable[str]) -> Pixels:
    return np.array([ImageColor.getrgb(name) for name in names], np.uint8)


def ink_on(color: str) -> str:
    return PAPER if sum(ImageColor.getrgb(color)) < 300 else INK


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def draw_mark(draw: ImageDraw.ImageDraw, mark: Mark, x: float, y: float, radius: float) -> None:
    if mark.shape == "diamond":
        corners = (x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)
        draw.polygon(corners, fill=mark.color, outline=INK)
    else:
        radius -= 2 * (mark.shape == "dot" and not mark.letter)
        shape = draw.rectangle if mark.shape == "square" else draw.ellipse
        shape((x - radius, y - radius, x + radius, y + radius), fill=mark.color, outline=INK)
    if mark.letter:
        font = _font(12 if radius >= 7 else 9)
        draw.text((x + 0.5, y + 0.5), mark.letter, fill=ink_on(mark.color), font=font, anchor="mm")


def write(
    draw: ImageDraw.ImageDraw,
    x: float,
    y: float,
    text: str,
    size: int = 14,
    color: str = INK,
    room: int | None = None,
) -> None:
    """One line, from `x` and centred on `y`, cut short if it is wider than `room`."""
    # Pillow's own font has no accented letters.
    letters = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    text, font = " ".join("".join(letters).split())[:120], _font(size)
    while room and len(text) > 3 and draw.textlength(text, font) > room:
        text = text[:-4] + "..."
    draw.text((x, y), text, fill=color, font=font, anchor="lm")
