"""Connected areas of a grid."""

import numpy as np

from swarmworld_env.scenarios.shapes import Mask


def largest_region(open_cells: Mask) -> Mask:
    """The largest four-connected area; of equals, the one met first in row-major order.

    It joins horizontal runs, not cells, so the Python loop is about as long as the map is tall.
    """
    if not open_cells.any():
        return open_cells.copy()
    starts = open_cells.copy()
    starts[:, 1:] &= ~open_cells[:, :-1]
    runs = starts.cumsum().reshape(open_cells.shape) * open_cells  # 0 on closed cells
    contacts = open_cells[:-1] & open_cells[1:] & (starts[:-1] | starts[1:])
    parents = list(range(int(runs.max()) + 1))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for upper, lower in zip(runs[:-1][contacts].tolist(), runs[1:][contacts].tolist(), strict=True):
        first, second = sorted((root(upper), root(lower)))
        parents[second] = first
    regions = np.array([root(run) for run in range(len(parents))])[runs]
    largest: Mask = regions == 1 + np.bincount(regions.ravel())[1:].argmax()
    return largest
