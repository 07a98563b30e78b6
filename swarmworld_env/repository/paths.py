"""Which paths agents may name, see and write."""

import re
from collections.abc import Iterable
from functools import cache

from swarmworld_env.documents import echo
from swarmworld_env.extras import needs

with needs("repository"):
    from pathspec import GitIgnoreSpec

_MAX_NAME_BYTES, _MAX_PATH_BYTES, _MAX_DEPTH = 255, 1000, 64
_GIT_SETTINGS = (".gitattributes", ".gitmodules")


def _folded(name: str) -> str:
    """The name as the laxest file system reads it. The patch may be applied on any."""
    return (name.partition(":")[0] or name).rstrip(". ").casefold()


def clean_path(path: str) -> str:
    """The path without a leading `./` or trailing `/`, or a ValueError if it could leave the tree."""
    cleaned = path.removeprefix("./").removesuffix("/")
    names = cleaned.split("/")
    if (
        "\\" in path
        or not path.isprintable()
        or len(path.encode()) > _MAX_PATH_BYTES
        or len(names) > _MAX_DEPTH
        or any(
            _folded(name) in ("", ".git", "git~1") or len(name.encode()) > _MAX_NAME_BYTES for name in names
        )
    ):
        raise ValueError(f"{echo(path)} should be a plain path from the root, with no `..` or `.git`")
    return cleaned


def is_clean(path: str) -> bool:
    try:
        return clean_path(path) == path
    except ValueError:
        return False


def can_check_out(path: str) -> bool:
    """Laxer, for the operator's own files. Patterns cannot be trusted to match across a line break."""
    return "\n" not in path and not {"", ".", "..", ".git"} & set(path.casefold().split("/"))


def check_pattern(pattern: str) -> str:
    """Refuses what would silently match nothing: in `excluded`, that would show agents a secret."""
    pattern = pattern.strip()
    if pattern.startswith("./"):
        pattern = pattern[1:]
    mend = f"{echo(pattern)} should be a .gitignore pattern, such as src/ or *.pem"
    if not pattern or pattern.startswith("#") or "\\" in pattern or {".", ".."} & set(pattern.split("/")):
        raise ValueError(mend)
    try:
        GitIgnoreSpec.from_lines([pattern, pattern.casefold()])
    except re.error:
        raise ValueError(mend) from None
    return pattern


def within(path: str, scope: Iterable[str]) -> bool:
    """Whether the path is one of these files or folders, or lies below one."""
    return any(path == place or path.startswith(place + "/") for place in scope)


def folders_of(path: str) -> list[str]:
    """`a/b/c` gives `a` and `a/b`."""
    return [path[:end] for end, char in enumerate(path) if char == "/"]


class Matcher:
    """Patterns as in a .gitignore file."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._spec = GitIgnoreSpec.from_lines(patterns)

    def __call__(self, path: str) -> bool:
        return self._spec.match_file(path)


class Concealer(Matcher):
    """As in Git, and unlike in pathspec, a `!` brings back nothing from inside a folder that is matched."""

    def __init__(self, patterns: Iterable[str]) -> None:
        super().__init__(patterns)
        self._matches_folder = cache(self._spec.match_file)

    def __call__(self, path: str) -> bool:
        return any(self._matches_folder(up + "/") for up in folders_of(path)) or super().__call__(path)


class Access:
    """Concealed paths do not exist for agents. Of the rest, the allowed ones can be written."""

    def __init__(self, allowed: Iterable[str], concealed: Iterable[Iterable[str]]) -> None:
        self._allowed = Matcher(allowed)
        # Matched apart, so that a `!` in one list cannot reveal what another conceals.
        lists = [list(patterns) for patterns in concealed]
        self._concealed = [Concealer(patterns) for patterns in lists]
        self._in_any_case = [Concealer(map(str.casefold, patterns)) for patterns in lists]

    def visible(self, path: str) -> bool:
        return not any(matches(path) for matches in self._concealed)

    def is_reserved(self, path: str) -> bool:
        """Whether a concealed file or folder could bear this name in any case, be one there or not."""
        folded = path.casefold()
        return any(matches(folded) or matches(folded + "/") for matches in self._in_any_case)

    def writable(self, path: str) -> bool:
        is_setting = _folded(path.rpartition("/")[2]) in _GIT_SETTINGS
        return self._allowed(path) and self.visible(path) and not is_setting
