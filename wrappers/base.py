"""What all of our wrappers share."""

from pettingzoo.utils.wrappers import BaseParallelWrapper


class Wrapper(BaseParallelWrapper):  # type: ignore[misc]
    """PettingZoo's wrapper passes reads on but not writes, and callers do assign `max_cycles`."""

    @property
    def max_cycles(self) -> int:
        return int(self.env.max_cycles)

    @max_cycles.setter
    def max_cycles(self, ticks: int) -> None:
        self.env.max_cycles = ticks
