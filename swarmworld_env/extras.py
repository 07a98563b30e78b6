"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from swarmworld_env.errors import InputError


class MissingExtraError(InputError, ImportError):
    """A feature needs a package that is not installed."""


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Around imports from an extra: a missing package becomes the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'this needs the package {error.name}; install it with: pip install "swarmworld-env[{extra}]"'
        ) from None
