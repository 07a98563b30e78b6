"""Checks run code that agents wrote, so they run under bubblewrap, on a throwaway copy of the worktree."""

import os
import platform
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from swarmworld_env.errors import InputError
from swarmworld_env.repository.config import Facility, SandboxOptions
from swarmworld_env.repository.supervision import CheckResult, supervise
from swarmworld_env.repository.syscalls import MACHINES, seccomp_filter

MEGABYTE = 1 << 20
WORKTREE = "/worktree"
_CHECKOUT = "/checkout"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_TOOL_PATH = "/usr/bin:/bin:/usr/local/bin"
_WRITABLE = (WORKTREE, "/tmp", "/dev/shm")
_ISOLATION = (
    "--unshare-all --unshare-user --disable-userns --die-with-parent --new-session --cap-drop ALL "
    "--hostname sandbox --proc /proc --dev /dev"
)
_OPT_OUT = "or set `sandbox.kind: unsafe-none` to run agents' code with all your own rights"


class SandboxError(InputError):
    """Checks cannot be confined, so none is run."""


def _tool(name: str, package: str, path: str | None = _TOOL_PATH) -> str:
    found = shutil.which(name, path=path)
    if found is None:
        raise SandboxError(f"checks need a sandbox, but {name} is missing; install {package}, {_OPT_OUT}")
    return found


def _absolute(paths: Iterable[Path]) -> list[Path]:
    return [Path(os.path.normpath(path.absolute())) for path in paths]


def _holder(path: Path, folders: Iterable[Path]) -> Path | None:
    return next((folder for folder in folders if path.resolve().is_relative_to(folder.resolve())), None)


def _readable(path: Path) -> list[str]:
    return ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]


class Unconfined:
    """The operator's opt-out. Time, output and variables are still bounded; files and network are not."""

    def __init__(self, options: SandboxOptions) -> None:
        self._memory = options.memory_mb * MEGABYTE

    def run(self, facility: Facility, checkout: Path) -> CheckResult:
        command = [str(facility.executable), *facility.args]
        return supervise(command, checkout, facility.env, facility, self._memory)


class Bubblewrap:
    """No network, no home, no inherited variables, and nothing writable that outlives the check.

    No check sees the `secrets`, and only its own facility sees a hidden facility's `read` paths.
    """

    def __init__(self, options: SandboxOptions, facilities: Sequence[Facility], secrets: list[Path]) -> None:
        self._options, self._facilities = options, facilities
        if platform.machine() not in MACHINES:
            raise SandboxError(f"the sandbox needs Linux on {' or '.join(MACHINES)}; use that, {_OPT_OUT}")
        self._bwrap = _tool("bwrap", "bubblewrap 0.8 or later", None)
        self._system = [Path(path) for path in _SYSTEM if Path(path).exists()]
        self._tools = _absolute(options.read)
        hidden = [path for facility in facilities for path in _absolute(facility.read)]
        for path in self._tools + hidden:
            if not path.exists():
                raise SandboxError(f"read: {path} does not exist")
        for folders, kept in (self._tools, secrets + hidden), (hidden, [Path.home()]):
            for secret in kept:
                if folder := _holder(secret, folders):
                    raise SandboxError(f"read: {folder} would show checks {secret}; name narrower folders")
        # Some secrets lie among the system's files, such as a repository at /usr/src/app.
        inside = {
            path.resolve() for path in secrets + hidden if path.exists() and _holder(path, self._system)
        }
        self._masked = sorted(path for path in inside if not _holder(path, inside - {path}))
        for facility in facilities:
            self._check_reachable(facility)

    def _check_reachable(self, facility: Facility) -> None:
        mounted = self._system + self._tools + _absolute(facility.read)
        for path in facility.executable, facility.executable.resolve():
            if not any(path.is_relative_to(folder) for folder in mounted):
                raise SandboxError(
                    f"facility {facility.name}: {path} is outside the sandbox; "
                    f"add the folder it is installed in, such as {path.parent.parent}, to `sandbox.read`"
                    + (", or to this facility's own `read` if it is secret" if facility.hidden else "")
                )

    def probe(self, checkout: Path) -> None:
        """Refuse the run now, or else a sandbox that cannot start would look like failing checks."""
        script = 'for tool; do test -x "$tool" || { echo "$tool cannot be run by every user"; exit 1; }; done'
        trial = Facility(
            name="probe",
            executable=Path(_tool("sh", "a shell")),
            args=("-c", script, "sh", *(str(facility.executable) for facility in self._facilities)),
            hidden=True,
            files=(),
            read=tuple({path for facility in self._facilities for path in facility.read}),
        )
        if not (result := self.run(trial, checkout)).passed:
            cause = " ".join(result.output.split())[-300:] or result.status
            raise SandboxError(f"the sandbox does not start ({cause}); mend that, {_OPT_OUT}")

    def run(self, facility: Facility, checkout: Path) -> CheckResult:
        memory, disk = self._options.memory_mb * MEGABYTE, self._options.disk_mb * MEGABYTE
        mounts = self._mounts(self._tools + _absolute(facility.read))
        scratch = [word for path in _WRITABLE for word in ("--size", str(disk), "--tmpfs", path)]
        limits = f"--data={memory} --fsize={disk} --nproc={self._options.processes} --nofile=1024 --core=0"
        with tempfile.TemporaryFile() as calls:
            calls.write(seccomp_filter(platform.machine()))
            calls.seek(0)
            command = [
                *self._without_root(mounts, checkout),
                *(self._bwrap, *_ISOLATION.split(), "--seccomp", str(calls.fileno()), *scratch, *mounts),
                *("--ro-bind", str(checkout), _CHECKOUT, "--remount-ro", "/dev", "--remount-ro", "/"),
                *("--chdir", WORKTREE, "--", _tool("prlimit", "util-linux"), *limits.split(), "--"),
                *(_tool("sh", "a shell"), "-c", f'cp -RP {_CHECKOUT}/. . && exec env -i "$@"', "sh"),
                *(f"{name}={value}" for name, value in facility.env.items()),
                *(str(facility.executable), *facility.args),
            ]
            return supervise(command, checkout, {"PATH": _TOOL_PATH}, facility, memory, [calls.fileno()])

    def _mounts(self, readable: list[Path]) -> list[str]:
        mounts = []
        for path in self._system:
            mounts += ["--symlink", str(path.readlink()), str(path)] if path.is_symlink() else _readable(path)
        for path in self._masked:
            mounts += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
        for path in readable:
            mounts += _readable(path)
        return mounts + [
            part for path in self._masked if path.is_dir() for part in ("--remount-ro", str(path))
        ]

    def _without_root(self, mounts: list[str], checkout: Path) -> list[str]:
        """The kernel exempts root from the process limit, even in a namespace, so root becomes nobody.

        An outer sandbox first puts the same paths where nobody can reach them.
        """
        if os.getuid() != 0:
            return []
        # The kernel lets the inner sandbox mount /proc only if there is one with nothing covered.
        outer = "--unshare-pid --die-with-parent --dev /dev --dir /tmp --proc /proc --bind /proc /whole-proc"
        return [
            *(self._bwrap, *outer.split(), *mounts, *_readable(checkout), *_readable(Path(self._bwrap))),
            *("--", _tool("setpriv", "util-linux"), "--reuid=65534", "--regid=65534", "--clear-groups", "--"),
        ]
