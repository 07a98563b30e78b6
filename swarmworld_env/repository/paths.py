"""Which paths agents may name, see and write."""

from collections.abc import Iterable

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
    if not pattern or pattern.startswith("#") or "\\" in pattern or {".", ".."} & set(pattern.split("/")):
        raise ValueError(f"{echo(pattern)} should be a .gitignore pattern, such as src/ or *.pem")
    GitIgnoreSpec.from_lines([pattern])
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


class Access:
    """Concealed paths do not exist for agents. Of the rest, the allowed ones can be written."""

    def __init__(self, allowed: Iterable[str], concealed: Iterable[Iterable[str]]) -> None:
        self._allowed = Matcher(allowed)
        # Matched apart, so that a `!` in one list cannot reveal what another conceals.
        self._concealed = [Matcher(patterns) for patterns in concealed]

    def visible(self, path: str) -> bool:
        return not any(matches(path) for matches in self._concealed)

    def writable(self, path: str) -> bool:
        is_setting = _folded(path.rpartition("/")[2]) in _GIT_SETTINGS
        return self._allowed(path) and self.visible(path) and not is_setting
