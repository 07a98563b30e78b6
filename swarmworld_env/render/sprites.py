"""Small pictures, stamped onto a frame by the hundred in one array operation."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from swarmworld_env.engine.schema import Array
from swarmworld_env.render.drawing import AGENT, IDLE, INK, SERVICE_COLORS, Pixels

HEALTH_STEPS = 5
_FINER = 4  # sprites are drawn this many times too large and then shrunk, to smooth their edges


def whole_pixels(pixels: Pixels) -> Array:
    """The same memory with one element for each pixel, which numpy scatters several times faster."""
    return pixels.view("V3")[..., 0]


class Sprites:
    """Variants of one outline."""

    def __init__(self, images: Sequence[Image.Image]) -> None:
        layers = np.stack([np.asarray(image.reduce(_FINER)) for image in images])
        opaque = layers[0, ..., 3] > 110
        self.side = len(opaque)
        self._rows, self._columns = opaque.nonzero()
        self._pixels = whole_pixels(np.ascontiguousarray(layers[:, opaque, :3]))

    def stamp(self, frame: Pixels, centers: Array, variants: Array | int = 0) -> None:
        """`centers` is [sprite, (x, y)] in pixels. The frame's margin must have room for any overhang."""
        width, corners = frame.shape[1], centers - self.side // 2
        places = (corners[:, 1] * width + corners[:, 0])[:, None] + (self._rows * width + self._columns)
        whole_pixels(frame).reshape(-1)[places] = self._pixels[variants]


def _canvas(side: int) -> tuple[Image.Image, ImageDraw.ImageDraw, float]:
    image = Image.new("RGBA", (side * _FINER, side * _FINER))
    return image, ImageDraw.Draw(image), (side * _FINER - 1) / 2


def agent_sprites(side: int) -> Sprites:
    image, draw, radius = _canvas(side)
    draw.ellipse((0, 0, 2 * radius, 2 * radius), fill=AGENT, outline=INK, width=round(radius / 3))
    return Sprites([image])


def artifact_sprites(side: int, invented: bool) -> Sprites:
    """Diamonds in the colour of a service. They hollow out as health falls; an invention has a white rim."""

    def diamond(color: str, step: int) -> Image.Image:
        image, draw, middle = _canvas(side)
        rim = [(0.92, AGENT), (0.7, INK)] if invented else []
        rings = [(1.08, INK), *rim, (0.58 if invented else 0.8, color)]
        rings.append((rings[-1][0] * 0.85 * (1 - step / (HEALTH_STEPS - 1)), INK))
        for share, fill in rings:
            if share:
                draw.regular_polygon((middle, middle, share * middle), 4, rotation=45, fill=fill)
        return image

    return Sprites(
        [diamond(color, step) for color in (*SERVICE_COLORS, IDLE) for step in range(HEALTH_STEPS)]
    )


def artifact_variants(leading: Array, health: Array) -> Array:
    steps = np.rint(health.clip(0, 1) * (HEALTH_STEPS - 1)).astype(int)
    return np.asarray(leading * HEALTH_STEPS + steps)
