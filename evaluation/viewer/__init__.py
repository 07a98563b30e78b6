"""Watching a stored run, finished or not, from its data alone: as a page or as an animation."""

from swarmworld_env.evaluation.viewer.animation import write_gif
from swarmworld_env.evaluation.viewer.page import write_page

__all__ = ["write_gif", "write_page"]
