"""Finding the code that a user names as `module:attribute`."""

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from swarmworld_env.documents import echo, suggest
from swarmworld_env.errors import InputError


def load(name: str, role: str) -> Callable[..., Any]:
    """A class or function. The current folder is searched first. `role` says in errors what it is for."""
    module_name, _, attribute = name.partition(":")
    if not module_name or not attribute:
        raise InputError(f"{role} {echo(name)} should have the form module:name")
    if not module_name.startswith("swarmworld_env.") and str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        module = import_module(module_name.removesuffix(".py"))
    except (ImportError, TypeError) as error:
        raise InputError(f"{role} {echo(name)} cannot be imported: {error}") from None
    found: Callable[..., Any] | None = getattr(module, attribute, None)
    if not callable(found):
        raise InputError(
            f"{role} {echo(name)}: {module_name} has no class or function {attribute}"
            + suggest(attribute, dir(module))
        )
    return found
