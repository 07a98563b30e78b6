"""A scene as an RGB frame: the map, a caption above it, and the legend beside it."""

import numpy as np
from PIL import Image, ImageDraw

from swarmworld_env.engine.schema import Array
from swarmworld_env.render.drawing import (
    AGENT,
    ALARM,
    INK,
    MIST,
    NIGHT,
    PAPER,
    SERVICE_COLORS,
    TRACK,
    Mark,
    Pixels,
    colors,
    draw_mark,
    write,
)
from swarmworld_env.render.legend import draw_legend, facility_mark, land_legend, service_legend
from swarmworld_env.render.scene import STRIKE_TICKS, Scene, Strike
from swarmworld_env.render.sprites import agent_sprites, artifact_sprites, artifact_variants, whole_pixels
from swarmworld_env.scenarios import Scenario

MAP_SIDE, LARGEST_CELL = 720, 20
MARGIN, HEADER, SIDEBAR, ROW, BAR = 16, 44, 256, 17, 104
STOCK_STEPS = 4
VIDEO_BLOCK = 16  # video encoders want each side to be a multiple of this
_BAR_COLORS = colors(SERVICE_COLORS)


class Painter:
    """Keeps what seldom changes between frames. Every frame of one scenario and grid has one size."""

    def __init__(self, scenario: Scenario, width: int, height: int) -> None:
        self._scenario = scenario
        self._cell = cell = max(1, min(LARGEST_CELL, MAP_SIDE // max(width, height)))
        self._right, self._bottom = MARGIN + width * cell, HEADER + height * cell
        self._agents = agent_sprites(max(4, round(0.9 * cell)))
        self._artifacts = artifact_sprites(max(7, round(1.45 * cell)), invented=False)
        self._inventions = artifact_sprites(max(11, round(2.2 * cell)), invented=True)
        self._tiles = self._draw_tiles()
        self._land: bytes | None = None
        self._phrases: dict[tuple[str, str], Pixels] = {}

    def paint(self, scene: Scene) -> Pixels:
        land = scene.terrain.tobytes() + scene.resource.tobytes() + scene.facility.tobytes()
        if land != self._land:
            self._land = land
            self._draw_backdrop(scene)
        self._update_deposits(scene)
        frame = self._backdrop.copy()
        variants = artifact_variants(scene.leading, scene.health)
        for sprites, chosen in ((self._artifacts, ~scene.invented), (self._inventions, scene.invented)):
            sprites.stamp(frame, self._centers(scene.sites[chosen]), variants[chosen])
        self._agents.stamp(frame, self._centers(scene.agents))
        for index, level in enumerate(scene.coverage.tolist()):
            self._bar(frame, index)[:, : round(BAR * level)] = _BAR_COLORS[index]
        left = self._write(frame, self._title_end, scene.caption, MIST)
        if strike := scene.fresh_strike:
            self._draw_strike(frame, strike, scene)
            self._write(frame, left + MARGIN, self._scenario.disturbances[strike.kind].name, ALARM)
        return frame

    def _centers(self, cells: Array) -> Array:
        return np.asarray(cells.astype(int) * self._cell + self._cell // 2 + (MARGIN, HEADER))

    def _bar(self, frame: Pixels, service: int) -> Pixels:
        middle, right = HEADER + ROW // 2 + (service + 1) * ROW, self._right + MARGIN + SIDEBAR
        return frame[middle - 3 : middle + 4, right - BAR : right]

    def _draw_tiles(self) -> Pixels:
        """[terrain, resource, stock, y, x, channel]: a cell, with a dot that shrinks as its deposit does."""
        offsets = (np.arange(self._cell) - (self._cell - 1) / 2) ** 2
        radii = 0.21 * self._cell * np.sqrt(np.linspace(0, 1, STOCK_STEPS))[:, None, None]
        cover = np.minimum(radii + 0.5 - np.sqrt(offsets[:, None] + offsets), radii).clip(0, 1)[..., None]
        ground = colors(entry.color for entry in self._scenario.terrains).reshape(-1, 1, 1, 1, 1, 3)
        stock = colors(entry.color for entry in self._scenario.resources).reshape(-1, 1, 1, 1, 3)
        return np.asarray(np.rint(ground * (1 - cover) + stock * cover), np.uint8)

    def _draw_backdrop(self, scene: Scene) -> None:
        scenario = self._scenario
        sidebar = self._draw_sidebar(scene)
        size = self._right + SIDEBAR + 2 * MARGIN, max(self._bottom, HEADER + sidebar.height) + MARGIN
        image = Image.new("RGB", (size[0] + -size[0] % VIDEO_BLOCK, size[1] + -size[1] % VIDEO_BLOCK), NIGHT)
        image.paste(sidebar, (self._right + MARGIN, HEADER))
        ground = Image.fromarray(colors(entry.color for entry in scenario.terrains)[scene.terrain])
        map_size = self._right - MARGIN, self._bottom - HEADER
        image.paste(ground.resize(map_size, Image.Resampling.NEAREST), (MARGIN, HEADER))
        draw = ImageDraw.Draw(image)
        write(draw, MARGIN, HEADER / 2, scenario.name, size=18, color=PAPER, room=200)
        self._title_end = 2 * MARGIN + _ink_width(np.asarray(image)[:HEADER, MARGIN:])
        for y, x in np.argwhere(scene.facility).tolist():
            mark = facility_mark(scenario, scene.facility[y, x])
            left, top = self._centers(np.array([x, y])).tolist()
            draw_mark(draw, mark, left, top, max(5, self._cell // 2))
        self._backdrop = np.array(image)
        for service in range(len(SERVICE_COLORS)):
            self._bar(self._backdrop, service)[:] = colors([TRACK])
        # The legend's two blank marks are filled in with the very sprites that the map uses.
        left, top = self._right + MARGIN + SIDEBAR // 2 + 7, HEADER + round((len(SERVICE_COLORS) + 3.1) * ROW)
        for y, invented, health in ((top, True, 1.0), (top + ROW, False, 0.25)):
            idle = artifact_variants(np.array([len(SERVICE_COLORS)]), np.array([health]))
            artifact_sprites(ROW - 2, invented).stamp(self._backdrop, np.array([(left, y)]), idle)
        self._stocked = (scene.resource > 0) & (scene.facility == 0)
        self._steps = np.zeros(scene.terrain.shape, int)

    def _draw_sidebar(self, scene: Scene) -> Image.Image:
        marks = [
            (Mark("dot", AGENT), "Agent"),
            (Mark("dot", ALARM), "Disturbance"),
            (Mark("dot", NIGHT), "Invention"),
            (Mark("dot", NIGHT), "Damaged"),
        ]
        land = land_legend(self._scenario, scene.terrain, scene.resource, scene.facility, detailed=False)
        services = draw_legend(
            {"Artifacts": service_legend(self._scenario)}, SIDEBAR - BAR, ROW, NIGHT, PAPER
        )
        rest = draw_legend({"Marks": marks, **land}, SIDEBAR, ROW, NIGHT, PAPER, columns=2)
        # The height of the fullest legend, so that a frame keeps its size when a terrain appears.
        image = Image.new("RGB", (SIDEBAR, 29 * ROW), NIGHT)
        image.paste(services)
        image.paste(rest, (0, services.height))
        write(ImageDraw.Draw(image), SIDEBAR - BAR, ROW // 2, "coverage, 0 to 1", 12, MIST)
        return image

    def _update_deposits(self, scene: Scene) -> None:
        steps = np.rint(scene.stock.clip(0, 1) * (STOCK_STEPS - 1)).astype(int) * self._stocked
        changed = y, x = (steps != self._steps).nonzero()
        height, width = steps.shape
        cells = self._backdrop[HEADER : self._bottom, MARGIN : self._right]
        cells = cells.reshape(height, self._cell, width, self._cell, 3)
        cells[y, :, x] = self._tiles[scene.terrain[changed], scene.resource[changed], steps[changed]]
        self._steps = steps

    def _draw_strike(self, frame: Pixels, strike: Strike, scene: Scene) -> None:
        """A ring that spreads to the disturbance's radius."""
        reach = self._scenario.disturbances[strike.kind].radius * min(scene.terrain.shape) * self._cell
        radius = min(reach, 2 * MAP_SIDE) * min(1.0, 2 * (scene.tick - strike.tick) / STRIKE_TICKS) ** 0.5
        turns = np.exp(2j * np.pi * np.linspace(0, 1, 16 + round(9 * radius)))
        center = complex(*self._centers(np.array([strike.x, strike.y])))
        for color, offsets in ((INK, (-2, 2)), (ALARM, (-1, -0.5, 0, 0.5, 1))):
            points = center + (radius + np.array(offsets))[:, None] * turns
            x, y = points.real.astype(int), points.imag.astype(int)
            inside = (x >= MARGIN) & (x < self._right) & (y >= HEADER) & (y < self._bottom)
            whole_pixels(frame)[y[inside], x[inside]] = whole_pixels(colors([color]))

    def _write(self, frame: Pixels, left: int, text: str, color: str) -> int:
        """Into the header, from pieces kept as pixels, since Pillow takes milliseconds to set a line."""
        for word in text.split(" "):
            for piece in word if word.isdigit() else [word]:
                pixels = self._phrase(piece, color)[:, : max(0, frame.shape[1] - MARGIN - left)]
                frame[HEADER // 2 - 10 : HEADER // 2 + 12, left : left + pixels.shape[1]] = pixels
                left += pixels.shape[1]
            left += 5
        return left

    def _phrase(self, text: str, color: str) -> Pixels:
        if (text, color) not in self._phrases:
            image = Image.new("RGB", (200, 22), NIGHT)
            write(ImageDraw.Draw(image), 0, 11, text, 15, color, room=image.width)
            pixels = np.asarray(image)
            self._phrases[text, color] = pixels[:, : 9 if text.isdigit() else _ink_width(pixels)]
        return self._phrases[text, color]


def _ink_width(pixels: Pixels) -> int:
    return int((pixels != colors([NIGHT])).any(axis=(0, 2)).nonzero()[0].max(initial=-1)) + 1
