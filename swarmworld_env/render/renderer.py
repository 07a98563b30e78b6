"""The render modes of an environment."""

from typing import TYPE_CHECKING, Any

from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.simulation import Simulation
from swarmworld_env.render.scene import scene_of

if TYPE_CHECKING:
    from swarmworld_env.render.picture import Painter
    from swarmworld_env.render.window import Window


class Renderer:
    """Loads Pillow and pygame on first use. A copy or a pickle starts afresh, with no window."""

    def __init__(self) -> None:
        self._painter: Painter | None = None
        self._window: Window | None = None

    def render(self, simulation: Simulation, mode: str, frames_per_second: int) -> Array | str | None:
        from swarmworld_env.render import picture, terminal, window

        scenario, scene = simulation.scenario, scene_of(simulation)
        if mode == "ansi":
            return terminal.draw_text(scenario, scene)
        if self._painter is None:
            self._painter = picture.Painter(scenario, simulation.settings.width, simulation.settings.height)
        frame = self._painter.paint(scene)
        if mode == "rgb_array":
            return frame
        if self._window is None:
            self._window = window.Window("SwarmWorld", frames_per_second)
        self._window.show(frame)
        return None

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
        self._window = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, ()
