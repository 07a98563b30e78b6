"""What each mark on a map means. Pictures, the terminal and the replay page share these lists."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from swarmworld_env.render.drawing import INK, PAPER, SERVICE_COLORS, Mark, draw_mark, write
from swarmworld_env.scenarios import SERVICES, Scenario

Rows = list[tuple[Mark, str]]
Legend = dict[str, Rows]


def facility_mark(scenario: Scenario, code: int) -> Mark:
    return Mark("square", scenario.facilities[code].color, str(code))


def land_legend(
    scenario: Scenario, terrain: ArrayLike, resource: ArrayLike, facility: ArrayLike, detailed: bool = True
) -> Legend:
    """Lists only the codes that occur in these planes."""

    def label(name: str, codes: tuple[int, ...], walkable: bool = True) -> str:
        done_here = ", ".join(scenario.operations[code].name.lower() for code in codes)
        detail = " (impassable)" if not walkable else f": {done_here}" if codes else ""
        return name + detail if detailed else name

    terrains = [scenario.terrains[code] for code in np.unique(terrain)]
    resources = [scenario.resources[code] for code in np.unique(resource) if code]
    facilities = {code: scenario.facilities[code] for code in np.unique(facility).tolist() if code}
    groups = {
        "Terrain": [(Mark("square", t.color), label(t.name, t.operations, t.walkable)) for t in terrains],
        "Deposits": [(Mark("dot", entry.color), entry.name) for entry in resources],
        "Facilities": [
            (facility_mark(scenario, code), label(entry.name, entry.operations))
            for code, entry in facilities.items()
        ],
    }
    return {title: rows for title, rows in groups.items() if rows}


def service_legend(scenario: Scenario) -> Rows:
    return [
        (Mark("diamond", color), scenario.service_labels[service])
        for service, color in zip(SERVICES, SERVICE_COLORS, strict=True)
    ]


def draw_legend(
    legend: Legend, width: int, row: int = 20, paper: str = PAPER, ink: str = INK, columns: int = 1
) -> Image.Image:
    """Each group under its title, `row` pixels to a line."""
    lines = {title: -(-len(rows) // columns) for title, rows in legend.items()}
    image = Image.new("RGB", (width, round(sum(count + 1.6 for count in lines.values()) * row)), paper)
    draw, top, pitch, radius = ImageDraw.Draw(image), row // 2, width // columns, round(0.38 * row)
    for title, rows in legend.items():
        write(draw, 0, top, title, size=round(0.8 * row), color=ink)
        for index, (mark, label) in enumerate(rows):
            x, y = index // lines[title] * pitch, top + (index % lines[title] + 1) * row
            draw_mark(draw, mark, x + radius + 1, y, radius)
            write(draw, x + 1.2 * row, y, label, round(0.7 * row), ink, room=pitch - round(1.4 * row))
        top += round((lines[title] + 1.6) * row)
    return image
