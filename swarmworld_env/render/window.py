"""A window that shows frames as they are made."""

from swarmworld_env.extras import needs
from swarmworld_env.render.drawing import Pixels


class Window:
    """Once the user closes it, it stays closed, and the episode runs on at full speed."""

    def __init__(self, title: str, frames_per_second: int) -> None:
        with needs("human"):
            import pygame

        self._pygame, self._title, self._rate = pygame, title, frames_per_second
        self._clock = pygame.time.Clock()
        self._dismissed = False

    def show(self, frame: Pixels) -> None:
        if self._dismissed:
            return
        pygame, size = self._pygame, (frame.shape[1], frame.shape[0])
        pygame.display.init()
        # pygame has one display for the process, which another environment may have resized or closed.
        screen = pygame.display.get_surface()
        if screen is None or screen.get_size() != size:
            screen = pygame.display.set_mode(size)
            pygame.display.set_caption(self._title)
        screen.blit(pygame.image.frombuffer(frame.data, size, "RGB"), (0, 0))
        pygame.display.flip()
        self._clock.tick(self._rate)
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self.close()

    def close(self) -> None:
        self._dismissed = True
        self._pygame.display.quit()
