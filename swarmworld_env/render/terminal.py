"""A scene as text with ANSI colours. It can still be read with the colours stripped."""

import numpy as np
from PIL import ImageColor

from swarmworld_env.render.drawing import AGENT, IDLE, INK, SERVICE_COLORS
from swarmworld_env.render.legend import land_legend, service_legend
from swarmworld_env.render.scene import Scene
from swarmworld_env.scenarios import Scenario

RESET = "\x1b[0m"
SERVICE_LETTERS = "WRSAMEO"  # the last is for an artifact that supplies nothing
DAMAGED = 0.5
SPENT = 0.15


def draw_text(scenario: Scenario, scene: Scene) -> str:
    """A caption, one character for each cell, and the legend."""
    terrains, resources = scenario.terrains, scenario.resources
    bare = [_back(entry.color) + _fore(INK) + (" " if entry.walkable else "~") for entry in terrains]
    stocked = [[_back(ground.color) + _fore(entry.color) + "." for entry in resources] for ground in terrains]
    cells = np.where(
        (scene.resource > 0) & (scene.stock > SPENT),
        np.array(stocked, object)[scene.terrain, scene.resource],
        np.array(bare, object)[scene.terrain],
    )
    for y, x in np.argwhere(scene.facility).tolist():
        code = scene.facility[y, x]
        cells[y, x] = _badge(scenario.facilities[code].color, str(code))
    cells[scene.agents[:, 1], scene.agents[:, 0]] = _badge(AGENT, "@")
    tints = (*SERVICE_COLORS, IDLE)
    for (x, y), service, health in zip(scene.sites.tolist(), scene.leading, scene.health, strict=True):
        if not cells[y, x].endswith("@"):
            letter = SERVICE_LETTERS[service]
            cells[y, x] = (
                _back(INK) + _fore(tints[service]) + (letter.lower() if health < DAMAGED else letter)
            )
    caption = f"{scenario.name}   {scene.caption}"
    if strike := scene.fresh_strike:
        caption += f"   {scenario.disturbances[strike.kind].name} at ({strike.x}, {strike.y})"
    rows = ("".join(row) + RESET for row in cells.tolist())
    return "\n".join([_printable(caption), *rows, *_legend(scenario, scene)]) + "\n"


def _legend(scenario: Scenario, scene: Scene) -> list[str]:
    services = zip(service_legend(scenario), SERVICE_LETTERS, scene.coverage, strict=False)
    groups = {
        "Marks": [(AGENT, "@", "agent"), (IDLE, "O", "idle artifact; lower case if badly damaged")],
        "Artifacts": [(mark.color, key, f"{label} {level:.2f}") for (mark, label), key, level in services],
    }
    land = land_legend(scenario, scene.terrain, scene.resource, scene.facility, detailed=False)
    for title, rows in land.items():
        symbol = "." if title == "Deposits" else " "
        groups[title] = [(mark.color, mark.letter or symbol, label) for mark, label in rows]
    return [
        f"{title}: "
        + "  ".join(f"{_badge(color, key)}{RESET} {_printable(label)}" for color, key, label in rows)
        for title, rows in groups.items()
    ]


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def _fore(color: str) -> str:
    return "\x1b[38;2;{};{};{}m".format(*ImageColor.getrgb(color))


def _back(color: str) -> str:
    return "\x1b[48;2;{};{};{}m".format(*ImageColor.getrgb(color))


def _badge(color: str, symbol: str) -> str:
    return _back(color) + _fore(INK) + symbol
