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
            f"this needs {error.name}, from the extra {extra}; install it with: {_command(extra)}"
        ) from None


def _command(extra: str) -> str:
    """Names the extra's packages and not this one, for an index may hold someone else's under our name."""
    from importlib.metadata import requires

    marked = (line.partition(";") for line in requires("swarmworld-env") or ())
    packages = [f'"{package.strip()}"' for package, _, marker in marked if f'"{extra}"' in marker]
    # An editable install knows only the extras that there were when it was made.
    return f"pip install {' '.join(packages)}" if packages else f'pip install -e ".[{extra}]" in your clone'
