"""The source of a user's policy: it identifies the experiment, and travels to workers that lack it."""

import ast
import atexit
import hashlib
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import invalidate_caches
from pathlib import Path, PurePosixPath
from threading import Lock
from types import CodeType, FunctionType
from typing import Any

from swarmworld_env.records.manifest import hash_of

_NOT_BEHAVIOUR = ("__doc__", "__firstlineno__", "__slotnames__", "__annotations__")
_installing = Lock()
_installed: dict[str, str] = {}


@dataclass(frozen=True)
class Sources:
    """A module and all that it imports from its own folder, by path relative to `root`."""

    root: str
    files: dict[str, bytes]

    @property
    def hash(self) -> str:
        digest = hashlib.sha256()
        for name, data in sorted(self.files.items()):
            digest.update(f"{name}\0{len(data)}\0".encode() + data)
        return digest.hexdigest()

    def install(self) -> None:
        """Make these versions the ones that this process imports, even if it served another study before."""
        with _installing:
            if _installed.get(self.root) == self.hash:
                return
            root = Path(self.root)
            if any(not (root / n).is_file() or (root / n).read_bytes() != d for n, d in self.files.items()):
                root = Path(tempfile.mkdtemp(prefix="swarmworld-policy-"))
                atexit.register(shutil.rmtree, root, ignore_errors=True)
                for name, data in self.files.items():
                    (root / name).parent.mkdir(parents=True, exist_ok=True)
                    (root / name).write_bytes(data)
            for name in self.files:
                for module in _with_parents(name.removesuffix(".py").split("/")):
                    sys.modules.pop(".".join(module), None)
            sys.path.insert(0, str(root))
            invalidate_caches()
            _installed[self.root] = self.hash


def gather_sources(module_names: Iterable[str]) -> tuple[Sources, ...]:
    """Of imported modules, less those that are installed, and so are the workers' to install too."""
    roots: dict[Path, list[list[str]]] = defaultdict(list)
    for name in module_names:
        path, parts = Path(getattr(sys.modules[name], "__file__", None) or "").absolute(), name.split(".")
        installed = {"site-packages", "dist-packages"} & set(path.parts)
        if path.suffix == ".py" and not installed and parts[0] not in ("swarmworld_env", "__main__"):
            roots[path.parents[len(parts) - (path.name != "__init__.py")]].append(parts)
    return tuple(Sources(str(root), _reachable(root, modules)) for root, modules in roots.items())


def _reachable(root: Path, wanted: list[list[str]]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    while wanted:
        for module in _with_parents(wanted.pop()):
            for name in ("/".join(module) + ".py", "/".join([*module, "__init__.py"])):
                if name not in files and module[0] != "swarmworld_env" and (root / name).is_file():
                    files[name] = (root / name).read_bytes()
                    wanted.extend(_imports(name, files[name]))
    return files


def _with_parents(module: list[str]) -> Iterator[list[str]]:
    return (module[:length] for length in range(1, len(module) + 1))


def _imports(name: str, source: bytes) -> Iterator[list[str]]:
    package = PurePosixPath(name).parent.parts
    for node in ast.walk(ast.parse(source, name)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            parent = [*base, *(node.module.split(".") if node.module else ())]
            yield from ([*parent, alias.name] for alias in node.names)


def script_hash(name: str) -> str:
    """Of a class or function in a script or notebook, with the code and constants there that it names.

    Such code may have no file, and the rest of a script is no part of the policy, so this reads bytecode.
    """
    script, seen = vars(sys.modules["__main__"]), set[int]()

    def described(value: Any) -> Any:
        if isinstance(value, property | staticmethod | classmethod):
            value = value.fget if isinstance(value, property) else value.__func__
        if isinstance(value, CodeType):
            named = {word: described(script[word]) for word in value.co_names if word in script}
            return [value.co_code.hex(), value.co_names, described(value.co_consts), named]
        if isinstance(value, tuple | frozenset):
            parts = [described(part) for part in value]
            return parts if isinstance(value, tuple) else sorted(parts, key=repr)
        if isinstance(value, int | float | str | bytes):
            return repr(value)
        # Lists, dicts and other objects may change as the policy plays.
        if not isinstance(value, type | FunctionType) or value.__module__ != "__main__" or id(value) in seen:
            return None
        seen.add(id(value))
        if isinstance(value, FunctionType):
            return described((value.__code__, value.__defaults__, *(value.__kwdefaults__ or {}).items()))
        own = (item for item in vars(value).items() if item[0] not in _NOT_BEHAVIOUR)
        return [[base.__name__ for base in value.__bases__], described((*value.__bases__, *own))]

    return hash_of(described(script[name]))
