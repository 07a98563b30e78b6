"""An agent's open change. Edits go into the private clone's objects, never to a path on disk."""

import hashlib
from collections.abc import Mapping

from swarmworld_env.documents import echo
from swarmworld_env.repository.actions import Formulate
from swarmworld_env.repository.git import FILE, Entry
from swarmworld_env.repository.paths import clean_path, folders_of
from swarmworld_env.repository.supervision import Status
from swarmworld_env.repository.workspace import Workspace, as_text


class Refused(Exception):
    """An action breaks a rule, and changes nothing. The message is the reason that the agent reads."""


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def named_path(path: str) -> str:
    try:
        return clean_path(path)
    except ValueError as error:
        raise Refused(str(error)) from None


class Worktree:
    """`base` is the commit that it will be built on. It starts as `start`, which is that or a child of it."""

    def __init__(self, workspace: Workspace, intent: Formulate, base: str, start: str) -> None:
        self.intent, self.base = intent, base
        self.tree = workspace.clone.tree_id(start)
        self.files = dict(workspace.files(start))
        self.results: dict[str, Status] = {}
        """Of facilities run since the last write."""
        self.changed_lines = workspace.clone.size(base, start)[1]
        self._workspace, self._start = workspace, start
        self._written: set[str] = set()

    @property
    def changed_paths(self) -> tuple[str, ...]:
        before = self._workspace.files(self.base)
        return tuple(
            sorted(path for path in {*before, *self.files} if before.get(path) != self.files.get(path))
        )

    def edit(self, path: str, expected_hash: str, old: str, new: str) -> str:
        path = self._target(path)
        text = as_text(self._expected(path, expected_hash))
        if text is None:
            raise Refused(f"{path} is not UTF-8 text of at most 1 MB, so it cannot be edited")
        if "\r\n" in text and text.count("\r\n") == text.count("\n"):
            old, new = (part.replace("\r\n", "\n").replace("\n", "\r\n") for part in (old, new))
        first = text.find(old)
        if first < 0 or text.find(old, first + 1) >= 0:
            found = "nowhere" if first < 0 else "more than once"
            raise Refused(f"`old` occurs {found} in {path}; quote enough of it to match exactly once")
        if old == new:
            raise Refused("`new` is the same as `old`")
        return self._write(path, text.replace(old, new))

    def create(self, path: str, text: str) -> str:
        path = self._target(path)
        if path in self.files:
            raise Refused(f"{path} exists; edit it instead")
        taken = self._workspace.clone.tree(self._start) | self.files
        if self._workspace.access.is_reserved(path) or collides(path, taken):
            raise Refused(f"{path} cannot be created: a link, file, folder or reserved name is in the way")
        return self._write(path, text)

    def delete(self, path: str, expected_hash: str) -> str:
        path = self._target(path)
        self._expected(path, expected_hash)
        return self._write(path, None)

    def _target(self, path: str) -> str:
        path = named_path(path)
        if path not in self.intent.targets:
            raise Refused(f"{echo(path)} is not among the targets that you formulated")
        if path in self._workspace.clone.tree(self._start) and path not in self._workspace.files(self._start):
            raise Refused(f"{path} is a link or a submodule, and cannot be written")
        return path

    def _expected(self, path: str, expected_hash: str) -> bytes:
        if path not in self.files:
            raise Refused(f"there is no file {echo(path)} in your worktree")
        if expected_hash != content_hash(self.files[path]) and not (
            expected_hash == "last" and path in self._written
        ):
            raise Refused(f"`expected_hash` is not the hash of {path} in your worktree; inspect it again")
        return self.files[path]

    def _write(self, path: str, text: str | None) -> str:
        clone, limits = self._workspace.clone, self._workspace.config.patch_limits
        entry = None
        if text is not None:
            if as_text(text.encode()) is None:
                raise Refused("a file must stay text, with no NUL character, and at most 1 MB")
            mode = clone.tree(self._start).get(path, (FILE,))[0]
            entry = Entry(mode, clone.store(text.encode()))
        tree = clone.changed(self.tree, {path: entry})
        if excess := self._workspace.excess(tree):
            raise Refused(f"the whole patch would be past its limit of {getattr(limits, excess)} {excess}")
        self.tree, self.results, self.changed_lines = tree, {}, clone.size(self.base, tree)[1]
        self._written.add(path)
        if text is None:
            del self.files[path]
        else:
            self.files[path] = text.encode()
        return path


def collides(path: str, taken: Mapping[str, object]) -> bool:
    """Whether a new file would displace another path, on a file system that ignores case."""
    folded = path.casefold()
    above = {folded, *folders_of(folded)}
    return any(
        other.casefold() in above or other.casefold().startswith(folded + "/")
        for other in taken
        if other != path
    )
