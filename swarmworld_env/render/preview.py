"""A labelled picture of a freshly generated world."""

import unicodedata
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from swarmworld_env.scenarios import Layout, Scenario

PAPER, INK, FAINT = "#faf8f4", "#1e2024", "#6a6d74"
MAP_SIDE = 936  # pixels along the longer side, before rounding to whole cells
MARGIN, HEADER, ROW, LEGEND_WIDTH = 24, 76, 20, 330
FIELD_SIDE, FIELD_GAP = 172, 18

Mark = Callable[[ImageDraw.ImageDraw, float, float, float, str], None]


def draw_preview(scenario: Scenario, layout: Layout, seed: int) -> Image.Image:
    """The map with its legend beside it, and the starting value of each field below."""
    height, width = layout.terrain.shape
    world = _map(scenario, layout, cell=max(1, MAP_SIDE // max(width, height)))
    legend = _legend(scenario, layout)
    inner_width = max(world.width, FIELD_SIDE) + MARGIN + legend.width
    fields = _fields(scenario, layout, inner_width)
    fields_top = HEADER + max(world.height, legend.height) + MARGIN
    page = Image.new("RGB", (inner_width + 2 * MARGIN, fields_top + fields.height), PAPER)
    draw = ImageDraw.Draw(page)
    _write(draw, MARGIN, 28, scenario.name, size=24)
    _write(draw, MARGIN, 56, f"{width} x {height} cells, seed {seed}, {scenario.hash[:12]}", color=FAINT)
    page.paste(world, (MARGIN, HEADER))
    page.paste(legend, (page.width - MARGIN - legend.width, HEADER))
    page.paste(fields, (MARGIN, fields_top))
    return page


def _map(scenario: Scenario, layout: Layout, cell: int) -> Image.Image:
    ground = _colors([entry.color for entry in scenario.terrains])[layout.terrain]
    stock = _colors([entry.color for entry in scenario.resources])[layout.resource]
    # A deposit is a dot in the middle of its cell, or every other cell where cells are too small for that.
    if cell >= 3:
        offsets = (np.arange(cell) - (cell - 1) / 2) ** 2
        dots = np.kron(layout.resource > 0, offsets[:, None] + offsets <= (0.26 * cell) ** 2)
    else:
        chequer = np.indices(layout.resource.shape).sum(axis=0) % 2 == 0
        dots = np.kron((layout.resource > 0) & chequer, np.ones((cell, cell), bool))
    ground, stock = (layer.repeat(cell, axis=0).repeat(cell, axis=1) for layer in (ground, stock))
    image = Image.fromarray(np.where(dots[..., None], stock, ground))
    draw = ImageDraw.Draw(image)
    for code, x, y in layout.facilities:
        center = (x + 0.5) * cell, (y + 0.5) * cell
        _facility(str(code))(draw, *center, max(7, cell / 2), scenario.facilities[code].color)
    for index, (x, y) in enumerate(layout.disturbance_centers[: len(scenario.disturbances)]):
        _center(index)(draw, (x + 0.5) * cell, (y + 0.5) * cell, 9, PAPER)
    return image


def _legend(scenario: Scenario, layout: Layout) -> Image.Image:
    """Lists only what is on the map."""
    terrains = [scenario.terrains[code] for code in np.unique(layout.terrain)]
    resources = [scenario.resources[code] for code in np.unique(layout.resource) if code]
    facilities = {code: scenario.facilities[code] for code, _, _ in sorted(layout.facilities)}

    def with_operations(name: str, codes: tuple[int, ...]) -> str:
        operations = ", ".join(scenario.operations[code].name.lower() for code in codes)
        return f"{name}: {operations}" if codes else name

    groups: dict[str, list[tuple[Mark, str, str]]] = {
        "Terrain": [
            (
                _square,
                t.color,
                with_operations(t.name, t.operations) if t.walkable else f"{t.name} (impassable)",
            )
            for t in terrains
        ],
        "Deposits": [(_dot, entry.color, entry.name) for entry in resources],
        "Facilities": [
            (_facility(str(code)), entry.color, with_operations(entry.name, entry.operations))
            for code, entry in facilities.items()
        ],
        "Disturbance centres": [
            (_center(index), PAPER, entry.name) for index, entry in enumerate(scenario.disturbances[:26])
        ],
    }
    groups = {title: rows for title, rows in groups.items() if rows}
    image = Image.new("RGB", (LEGEND_WIDTH, sum(len(rows) + 2 for rows in groups.values()) * ROW), PAPER)
    draw, y = ImageDraw.Draw(image), ROW // 2
    for title, rows in groups.items():
        _write(draw, 0, y, title, size=16)
        for mark, color, label in rows:
            y += ROW
            mark(draw, 9, y, 8, color)
            _write(draw, 26, y, label, room=LEGEND_WIDTH - 26)
        y += 2 * ROW
    return image


def _fields(scenario: Scenario, layout: Layout, room: int) -> Image.Image:
    height, width = layout.terrain.shape
    size = max(1, FIELD_SIDE * width // max(width, height)), max(1, FIELD_SIDE * height // max(width, height))
    columns, pitch = (room + FIELD_GAP) // (FIELD_SIDE + FIELD_GAP), size[1] + 2 * ROW + FIELD_GAP
    image = Image.new("RGB", (room, -(-len(scenario.fields) // columns) * pitch), PAPER)
    draw = ImageDraw.Draw(image)
    for index, (field, values) in enumerate(zip(scenario.fields, layout.fields, strict=True)):
        x, y = index % columns * (FIELD_SIDE + FIELD_GAP), index // columns * pitch
        low, high = field.range
        share = ((values - low) / ((high - low) or 1)).clip(0, 1)[..., None]
        pixels = 255 + share * (_colors([scenario.field_colors[field.id]]) - 255.0)
        tile = Image.fromarray(pixels.astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
        image.paste(tile, (x, y + ROW))
        draw.rectangle((x, y + ROW, x + size[0] - 1, y + ROW + size[1] - 1), outline=FAINT)
        _write(draw, x, y + ROW / 2, field.name, room=FIELD_SIDE)
        span = (
            f"day of {field.period:g} ticks"
            if field.day_cycle
            else f"{values.min():.2f} to {values.max():.2f}"
        )
        _write(draw, x, y + size[1] + 1.5 * ROW, span, size=12, color=FAINT)
    return image


def _colors(colors: list[str]) -> NDArray[np.uint8]:
    return np.array([ImageColor.getrgb(color) for color in colors], np.uint8)


def _square(draw: ImageDraw.ImageDraw, x: float, y: float, radius: float, color: str) -> None:
    draw.rectangle((x - radius, y - radius, x + radius, y + radius), fill=color, outline=INK)


def _dot(draw: ImageDraw.ImageDraw, x: float, y: float, radius: float, color: str) -> None:
    draw.ellipse((x - radius + 2, y - radius + 2, x + radius - 2, y + radius - 2), fill=color, outline=INK)


def _lettered(mark: Mark, letter: str, grow: float = 0) -> Mark:
    def lettered(draw: ImageDraw.ImageDraw, x: float, y: float, radius: float, color: str) -> None:
        mark(draw, x, y, radius + grow, color)
        ink = PAPER if sum(ImageColor.getrgb(color)) < 300 else INK
        draw.text((x + 0.5, y + 0.5), letter, fill=ink, font=ImageFont.load_default(12), anchor="mm")

    return lettered


def _facility(number: str) -> Mark:
    return _lettered(_square, number)


def _center(index: int) -> Mark:
    return _lettered(_dot, chr(ord("A") + index) if index < 26 else "", grow=2)


def _write(
    draw: ImageDraw.ImageDraw,
    x: float,
    y: float,
    text: str,
    size: int = 14,
    color: str = INK,
    room: int = 900,
) -> None:
    font = ImageFont.load_default(size)
    # Pillow's own font has no accented letters.
    text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))[
        :120
    ]
    while draw.textlength(text, font) > room:
        text = text[:-4] + "..."
    draw.text((x, y), text, fill=color, font=font, anchor="lm")
