"""A private clone of one commit. The user's repository is only ever read, and nothing of it is run."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, NamedTuple

from swarmworld_env.errors import InputError
from swarmworld_env.repository.paths import can_check_out
from swarmworld_env.repository.scratch import Scratch

MAX_FILES = 200_000
MAX_BYTES = 1 << 30
FILE, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"

_INERT = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "gc.auto": "0"}
_OFFLINE = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
# With one author and date, a commit's id depends only on its parent, tree and message.
_IDENTITY = {
    f"GIT_{who}_{key}": value
    for who in ("AUTHOR", "COMMITTER")
    for key, value in {
        "NAME": "SwarmWorld",
        "EMAIL": "society@swarmworld.invalid",
        "DATE": "946684800 +0000",
    }.items()
}
_PLAIN_DIFF = ("--binary", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv")


class Entry(NamedTuple):
    mode: str
    blob: str


Tree = dict[str, Entry]


def _git(
    args: Iterable[str],
    env: Mapping[str, str],
    stdin: bytes | IO[bytes] = b"",
    stdout: int | IO[bytes] = subprocess.PIPE,
    settings: Mapping[str, str] = _INERT,
) -> bytes:
    program = shutil.which("git")
    if program is None:
        raise InputError("the repository world needs git; install it and put it on PATH")
    environment = {**env, **_OFFLINE, "GIT_NO_REPLACE_OBJECTS": "1", "GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    done = subprocess.run(
        [program, *args],
        env=environment,
        input=stdin if isinstance(stdin, bytes) else None,
        stdin=None if isinstance(stdin, bytes) else stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
    )
    if done.returncode:
        raise InputError("git: " + " ".join(done.stderr.decode(errors="replace").split())[:400])
    return done.stdout


class Source:
    """The user's repository."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._settings = dict(_INERT)
        try:
            found = self._ask("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")
        except InputError as error:
            raise InputError(f"root: {root} should be the top of a Git checkout ({error})") from None
        top, self.git_folder = (Path(line).resolve() for line in found.splitlines())
        if top != self.root:
            raise InputError(f"root: {root} is not the top of its checkout; use {top}")

    def _ask(self, *args: str, stdin: bytes = b"", stdout: int | IO[bytes] = subprocess.PIPE) -> str:
        # The user's own settings say what is ignored and which owners are trusted.
        home = {key: os.environ[key] for key in ("HOME", "XDG_CONFIG_HOME") if key in os.environ}
        return os.fsdecode(_git(["-C", str(self.root), *args], home, stdin, stdout, self._settings) or b"")

    def check_outside(self, path: Path, what: str) -> None:
        if any(path.resolve().is_relative_to(folder) for folder in (self.root, self.git_folder)):
            raise InputError(
                f"{what} {path} is inside the repository, which must stay unchanged; use another"
            )

    def check_clean(self) -> None:
        # `status` would run content filters, and some of those, such as Git LFS, write into `.git`.
        for key in self._ask("config", "--list", "--name-only", "-z").split("\0"):
            if key.startswith("filter."):
                self._settings[key] = "false" if key.endswith(".required") else ""
        changes = self._ask("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
        if changes:
            raise InputError(
                f"root: writable mode needs a clean checkout, but git status shows "
                f"`{changes.splitlines()[0].strip()}`; commit or stash your changes"
            )

    def pack(self, commit: str, into: IO[bytes]) -> None:
        """One commit's objects, without its history."""
        if self._ask("cat-file", "--batch-check=%(objecttype)", stdin=commit.encode()).strip() != "commit":
            raise InputError(f"base_commit: {self.root} has no commit {commit}; see `git rev-parse HEAD`")
        sizes = [line.split()[3] for line in self._ask("ls-tree", "-rlz", commit).split("\0")[:-1]]
        if len(sizes) > MAX_FILES or sum(int(size) for size in sizes if size.isdigit()) > MAX_BYTES:
            raise InputError(
                f"root: the commit is past the limit of {MAX_FILES:,} files or {MAX_BYTES:,} bytes"
            )
        wanted = f"--shallow {commit}\n{commit}\n".encode()
        self._ask("pack-objects", "--revs", "--stdout", "--window=0", "-q", stdin=wanted, stdout=into)


class Clone:
    """A bare store in a temporary folder, with no remote, hooks or settings. Only plumbing touches it."""

    def __init__(self, source: Source, commit: str) -> None:
        source.check_outside(Path(tempfile.gettempdir()), "the temporary folder (TMPDIR)")
        self._scratch = Scratch()
        self.folder = self._scratch.path
        self._env = _IDENTITY | {
            "GIT_DIR": str(self.folder / "clone"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ATTR_NOSYSTEM": "1",
        }
        self._blobs: dict[str, bytes] = {}
        self._trees: dict[str, Tree] = {}
        try:
            self._fill(source, commit)
        except BaseException:
            self.close()
            raise

    def _fill(self, source: Source, commit: str) -> None:
        with tempfile.TemporaryFile(dir=self.folder) as pack:
            source.pack(commit, pack)
            pack.seek(0)
            self._run(
                "init", "--bare", "--template=", f"--object-format=sha{1 if len(commit) == 40 else 256}"
            )
            (self.folder / "clone" / "shallow").write_text(commit + "\n")
            self._run("index-pack", "--stdin", stdin=pack)

    def close(self) -> None:
        self._scratch.close()

    def _run(self, *args: str, stdin: bytes | IO[bytes] = b"") -> bytes:
        return _git(args, self._env, stdin)

    def _id(self, *args: str, stdin: bytes = b"") -> str:
        return self._run(*args, stdin=stdin).decode().strip()

    def tree(self, revision: str) -> Tree:
        """Every path of a commit or tree, but for those that could not be checked out safely."""
        if revision not in self._trees:
            self._trees[revision] = entries = {}
            for line in self._run("ls-tree", "-rz", revision).split(b"\0")[:-1]:
                details, _, path = os.fsdecode(line).partition("\t")
                mode, _, blob = details.split()
                if can_check_out(path):
                    entries[path] = Entry(mode, blob)
        return self._trees[revision]

    def contents(self, tree: Tree) -> dict[str, bytes]:
        """What each file or link holds."""
        blobs = {path: entry.blob for path, entry in tree.items() if entry.mode != SUBMODULE}
        if missing := list(set(blobs.values()) - self._blobs.keys()):
            stream, start = (
                self._run("cat-file", "--batch=%(objectsize)", stdin="\n".join(missing).encode()),
                0,
            )
            for blob in missing:
                body = stream.index(b"\n", start) + 1
                end = body + int(stream[start:body])
                self._blobs[blob], start = stream[body:end], end + 1
        return {path: self._blobs[blob] for path, blob in blobs.items()}

    def store(self, data: bytes) -> str:
        blob = self._id("hash-object", "-w", "--no-filters", "--stdin", stdin=data)
        self._blobs[blob] = data
        return blob

    def changed(self, revision: str, changes: Mapping[str, Entry | None]) -> str:
        """The id of the tree that results from setting or, for None, removing these paths."""
        removed = Entry("0", "0" * len(revision))
        lines = "".join(f"{' '.join(entry or removed)}\t{path}\0" for path, entry in changes.items())
        self._run("read-tree", revision)
        self._run("update-index", "-z", "--index-info", stdin=os.fsencode(lines))
        return self._id("write-tree")

    def patched(self, revision: str, patch: bytes) -> str:
        """The id of the tree that `git apply` makes of a revision."""
        self._run("read-tree", revision)
        if patch:
            self._run("apply", "--cached", "--whitespace=nowarn", stdin=patch)
        return self._id("write-tree")

    def tree_id(self, commit: str) -> str:
        return self._id("rev-parse", commit + "^{tree}")

    def commit(self, tree: str, parent: str, summary: str) -> str:
        # `git am` would take further lines of an agent's text for headers or for a patch.
        subject = " ".join("".join(char if char.isprintable() else " " for char in summary).split())
        return self._id("commit-tree", tree, "-p", parent, stdin=f"{subject or 'Change'}\n".encode())

    def size(self, old: str, new: str) -> tuple[int, int, int]:
        """The files, the added and removed lines, and the bytes of the patch between two revisions."""
        patch = self._run("diff-tree", "-r", "-p", "--text", "--no-renames", "-U0", old, new)
        files = lines = size = 0
        in_hunk = False
        for line in patch.split(b"\n"):
            if line.startswith(b"diff "):
                files, in_hunk = files + 1, False
            elif line.startswith(b"@@"):
                in_hunk = True
            elif in_hunk and line.startswith((b"+", b"-")):
                lines, size = lines + 1, size + len(line)
        return files, lines, size

    def patch(self, old: str, new: str) -> bytes:
        return self._run("diff-tree", "-r", "-p", *_PLAIN_DIFF, old, new)

    def mbox(self, old: str, new: str) -> bytes:
        return self._run("format-patch", "--stdout", "--no-signature", *_PLAIN_DIFF, f"{old}..{new}")

    def check_out(self, tree: Tree, into: Path) -> None:
        """Write exactly these paths, and no `.git`. Links come last, so nothing is written through one."""
        contents = self.contents(tree)
        for folder in sorted({into, *(into / up for path in contents for up in Path(path).parents)}):
            folder.mkdir()
            folder.chmod(0o755)
        for path in sorted(contents, key=lambda path: tree[path].mode == LINK):
            if tree[path].mode == LINK:
                (into / path).symlink_to(os.fsdecode(contents[path]))
            else:
                (into / path).write_bytes(contents[path])
                (into / path).chmod(0o755 if tree[path].mode == EXECUTABLE else 0o644)
