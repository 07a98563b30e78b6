"""The operator's repository as the environment may use it: a private clone, and facilities to run on it."""

import mmap
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from swarmworld_env.documents import echo
from swarmworld_env.errors import InputError
from swarmworld_env.repository.config import Facility, RepositoryConfig
from swarmworld_env.repository.git import EXECUTABLE, FILE, Clone, Source, Tree
from swarmworld_env.repository.paths import Access, Concealer, Matcher, is_clean
from swarmworld_env.repository.sandbox import MEGABYTE, Bubblewrap, SandboxError, Unconfined
from swarmworld_env.repository.supervision import CheckResult

MAX_TEXT_BYTES = 1 << 20


def as_text(data: bytes) -> str | None:
    """None for what agents cannot read or edit: binary, not UTF-8, or past `MAX_TEXT_BYTES`."""
    try:
        return None if len(data) > MAX_TEXT_BYTES or b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None


class Workspace:
    """Refuses to exist unless every facility can be run as configured."""

    def __init__(self, config: RepositoryConfig, *, needs_clean: bool = False) -> None:
        self.config = config
        self.source = Source(config.root)
        if needs_clean:
            self.source.check_clean()
        self.clone = Clone(self.source, config.base_commit)
        concealed = [config.paths.excluded, *(facility.files for facility in config.facilities)]
        self.access = Access(config.paths.allowed, [*concealed, self._private_patterns()])
        self._files: dict[str, dict[str, bytes]] = {}
        try:
            self._check_config()
            self._sandbox = self._confinement()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.clone.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _private_patterns(self) -> Iterator[str]:
        """A private path may be committed too, as a config file often is."""
        for path in (*self.config.private, *(path for each in self.config.facilities for path in each.read)):
            if path.resolve().is_relative_to(self.source.root):
                relative = path.resolve().relative_to(self.source.root).as_posix()
                yield "/" + "".join(f"\\{char}" if char in "*?[]\\ " else char for char in relative)

    def _check_config(self) -> None:
        tree = self.clone.tree(self.config.base_commit)
        for pattern in self.config.paths.excluded:
            if pattern.startswith(f"{self.source.root}/"):
                raise InputError(f"paths.excluded: write {echo(pattern)} relative to the root")
        for facility in self.config.facilities:
            if not facility.executable.is_file() or not os.access(facility.executable, os.X_OK):
                raise InputError(f"facility {facility.name}: {facility.executable} is not an executable file")
            for pattern in facility.files:
                if not any(map(Matcher([pattern.removeprefix("!")]), tree)):
                    raise InputError(
                        f"facility {facility.name}: files: {echo(pattern)} matches nothing in the base "
                        "commit, so it would hide nothing; correct it, or commit those files"
                    )

    def _confinement(self) -> Bubblewrap | Unconfined | None:
        options, root = self.config.sandbox, self.source.root
        if not self.config.facilities:
            return None
        if options.kind == "unsafe-none":
            return Unconfined(options)
        secrets = [Path.home(), root, self.source.git_folder, self.clone.folder.parent, *self.config.private]
        for path in options.read:
            if path.resolve().is_relative_to(self.source.git_folder):
                raise SandboxError(f"read: {path} would show checks the repository's history; remove it")
        if any(path.resolve().is_relative_to(root) for path in options.read):
            # An untracked .venv or node_modules is fine. Tracked files come only from the worktree.
            secrets += [root / path for path in self.clone.tree(self.config.base_commit)]
        contents = self.clone.contents(self.clone.tree(self.config.base_commit)).values()
        if sum(len(data) + mmap.PAGESIZE for data in contents) > options.disk_mb * MEGABYTE:
            raise SandboxError(f"sandbox.disk_mb: a checkout does not fit in {options.disk_mb} MB; raise it")
        sandbox = Bubblewrap(options, self.config.facilities, secrets)
        for path in options.read:
            self._check_nothing_excluded_in(path.resolve())
        with self._checkout({}) as empty:
            sandbox.probe(empty)
        return sandbox

    def _check_nothing_excluded_in(self, mounted: Path) -> None:
        """Secrets are often untracked, so the commit does not list them."""
        root, excluded = self.source.root, Concealer(self.config.paths.excluded)
        if not self.config.paths.excluded or not mounted.is_relative_to(root):
            return
        for path in mounted, *mounted.rglob("*"):
            if excluded(path.relative_to(root).as_posix()) and path.is_file():
                raise SandboxError(
                    f"read: {mounted} would show checks the excluded {path}; name narrower folders or, if it "
                    "is no secret, exempt it in paths.excluded, with a pattern such as !/.venv/**"
                )

    def files(self, commit: str) -> Mapping[str, bytes]:
        """All that agents can ever read of a commit: its regular files, less the concealed ones."""
        if commit not in self._files:
            tree = self.clone.tree(commit).items()
            self._files[commit] = self.clone.contents(
                {
                    path: entry
                    for path, entry in tree
                    if entry.mode in (FILE, EXECUTABLE) and is_clean(path) and self.access.visible(path)
                }
            )
        return self._files[commit]

    def excess(self, tree: str) -> str | None:
        """The patch limit, if any, that the whole difference between the base commit and a tree is past."""
        sizes = self.clone.size(self.config.base_commit, tree)
        return next(
            (name for (name, most), size in zip(self.config.patch_limits, sizes, strict=True) if size > most),
            None,
        )

    @contextmanager
    def _checkout(self, tree: Tree) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.clone.folder) as folder:
            self.clone.check_out(tree, Path(folder, "checkout"))
            yield Path(folder, "checkout")

    def run(self, facility: Facility, revision: str) -> CheckResult:
        """In a clean checkout. Of the concealed files, a hidden facility gets its own `files` alone."""
        assert self._sandbox
        own, tree = Concealer(facility.files), self.clone.tree(revision)
        with self._checkout(
            {path: tree[path] for path in tree if self.access.visible(path) or own(path)}
        ) as folder:
            return self._sandbox.run(facility, folder)

    def run_visible(self, names: Iterable[str], revision: str) -> dict[str, CheckResult]:
        """The only way in which a running society reaches a facility."""
        return {name: self.run(self.config.visible[name], revision) for name in dict.fromkeys(names)}
