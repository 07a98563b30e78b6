"""Maps a scenario's coordinates onto a grid, with the shifts, mirroring and roughness of one seed."""

import numpy as np

from swarmworld_env.scenarios.schema import Placement, Variation
from swarmworld_env.scenarios.shapes import Grid, Mask, Noise, Shape

# Roughness is a sum of waves: their frequencies across the map, and their shares of the amplitude.
WAVES = np.array([[2.0], [4.3], [7.7]])
WAVE_SHARES = np.array([[0.5], [0.3], [0.2]])


class Canvas:
    """Without any jitter, cell (x, y) lies at exactly u = x / (width - 1), v = y / (height - 1).

    `varied` says whether another draw could have given another picture.
    """

    def __init__(self, variation: Variation, width: int, height: int, rng: np.random.Generator) -> None:
        self.width, self.height, self._rng = width, height, rng
        self.varied = variation.mirror or variation.roughness > 0
        self._shifts = {name: self._shift(reach) for name, reach in sorted(variation.groups.items())}
        self._mirrored = (rng.random(2) < 0.5).tolist() if variation.mirror else [False, False]
        across, down = np.arange(width) / (width - 1), np.arange(height) / (height - 1)
        self.u: Grid = (1 - across if self._mirrored[0] else across)[None, :]
        self.v: Grid = (1 - down if self._mirrored[1] else down)[:, None]
        self._row_bend, self._column_bend = np.zeros(height), np.zeros(width)
        if variation.roughness:
            self._row_bend = variation.roughness * self._wave(down)
            self._column_bend = variation.roughness * self._wave(across)
            self.u, self.v = self.u + self._row_bend[:, None], self.v + self._column_bend

    def coordinates(self, jitter: float | str) -> tuple[Grid, Grid]:
        """Where each cell lies for something that has shifted. The two arrays broadcast to the grid."""
        du, dv = self._shift(jitter)
        return self.u - du, self.v - dv

    def cover(self, shape: Shape, world_rng: np.random.Generator) -> Mask:
        if isinstance(shape, Noise):
            return world_rng.random((self.height, self.width)) < shape.probability
        return shape.covers(*self.coordinates(shape.jitter))

    def cell(self, placement: Placement) -> tuple[int, int]:
        du, dv = self._shift(placement.jitter)
        u, v = placement.position[0] + du, placement.position[1] + dv
        x, y = self._nearest(u, v)
        # Follow the ground, which roughness has bent.
        return self._nearest(u - self._row_bend.item(y), v - self._column_bend.item(x), placement.offset)

    def _nearest(self, u: float, v: float, offset: tuple[int, int] = (0, 0)) -> tuple[int, int]:
        return (
            _index(u, offset[0], self.width, self._mirrored[0]),
            _index(v, offset[1], self.height, self._mirrored[1]),
        )

    def _shift(self, jitter: float | str) -> tuple[float, float]:
        if isinstance(jitter, str):
            return self._shifts[jitter]
        if jitter == 0:
            return 0.0, 0.0
        self.varied = True
        return jitter * (2 * self._rng.random() - 1), jitter * (2 * self._rng.random() - 1)

    def _wave(self, along: Grid) -> Grid:
        phases = self._rng.random(WAVES.shape)
        wave: Grid = (WAVE_SHARES * np.sin(2 * np.pi * (WAVES * along + phases))).sum(axis=0)
        return wave.round(9)  # the last bits of a sine differ between machines


def _index(position: float, offset: int, size: int, mirrored: bool) -> int:
    index = min(max(round(position * (size - 1)) + offset, 0), size - 1)
    return size - 1 - index if mirrored else index
