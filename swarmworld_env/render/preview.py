"""A labelled picture of a freshly generated world."""

import numpy as np
from PIL import Image, ImageDraw

from swarmworld_env.render.drawing import FAINT, PAPER, Mark, colors, draw_mark, write
from swarmworld_env.render.legend import draw_legend, facility_mark, land_legend
from swarmworld_env.scenarios import Layout, Scenario

MAP_SIDE = 936  # pixels along the longer side, before rounding to whole cells
MARGIN, HEADER, ROW, LEGEND_WIDTH = 24, 76, 20, 330
FIELD_SIDE, FIELD_GAP = 172, 18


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
    write(draw, MARGIN, 28, scenario.name, size=24, room=inner_width)
    write(draw, MARGIN, 56, f"{width} x {height} cells, seed {seed}, {scenario.hash[:12]}", color=FAINT)
    page.paste(world, (MARGIN, HEADER))
    page.paste(legend, (page.width - MARGIN - legend.width, HEADER))
    page.paste(fields, (MARGIN, fields_top))
    return page


def _map(scenario: Scenario, layout: Layout, cell: int) -> Image.Image:
    ground = colors([entry.color for entry in scenario.terrains])[layout.terrain]
    stock = colors([entry.color for entry in scenario.resources])[layout.resource]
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
        draw_mark(draw, facility_mark(scenario, code), *center, max(7, cell / 2))
    for index, (x, y) in enumerate(layout.disturbance_centers[: len(scenario.disturbances)]):
        draw_mark(draw, _center(index), (x + 0.5) * cell, (y + 0.5) * cell, 9)
    return image


def _legend(scenario: Scenario, layout: Layout) -> Image.Image:
    legend = land_legend(scenario, layout.terrain, layout.resource, layout.facility)
    if centers := [(_center(index), entry.name) for index, entry in enumerate(scenario.disturbances[:26])]:
        legend["Disturbance centres"] = centers
    return draw_legend(legend, LEGEND_WIDTH, ROW)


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
        pixels = 255 + share * (colors([scenario.field_colors[field.id]]) - 255.0)
        tile = Image.fromarray(pixels.astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
        image.paste(tile, (x, y + ROW))
        draw.rectangle((x, y + ROW, x + size[0] - 1, y + ROW + size[1] - 1), outline=FAINT)
        write(draw, x, y + ROW / 2, field.name, room=FIELD_SIDE)
        span = (
            f"day of {field.period:g} ticks"
            if field.day_cycle
            else f"{values.min():.2f} to {values.max():.2f}"
        )
        write(draw, x, y + size[1] + 1.5 * ROW, span, size=12, color=FAINT)
    return image


def _center(index: int) -> Mark:
    return Mark("dot", PAPER, chr(ord("A") + index) if index < 26 else "")
