"""Running one command within limits of time, memory and output."""

import os
import select
import signal
import subprocess
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from swarmworld_env.repository.config import Facility

_POLL_SECONDS = 0.1
Status = Literal["passed", "failed", "timeout", "out-of-memory"]


@dataclass(frozen=True)
class CheckResult:
    status: Status
    output: str
    """The end of what it wrote to standard output and error, up to the cap."""

    @property
    def passed(self) -> bool:
        return self.status == "passed"


def _resident_bytes(ancestor: int) -> int:
    """The memory that a process and its descendants hold together. Zero where there is no /proc."""
    children, pages = defaultdict(list), {}
    for stat in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):  # it ended meanwhile
            fields = (stat / "stat").read_bytes().rpartition(b")")[2].split()
            pages[int(stat.name)] = int(fields[21])
            children[int(fields[1])].append(int(stat.name))
    family = [ancestor]
    for member in family:
        family += children.pop(member, ())
    return sum(pages.get(member, 0) for member in family) * os.sysconf("SC_PAGE_SIZE")


def supervise(
    command: Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    facility: Facility,
    memory: int,
    pass_fds: Sequence[int] = (),
) -> CheckResult:
    """Run the command in a process group of its own, and end that group however the command ends."""
    output, written, output_cap = b"", 0, facility.output_cap
    status: Status | None = None
    with subprocess.Popen(
        command,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        pass_fds=pass_fds,
    ) as process:
        assert process.stdout
        pipes, measured = [process.stdout.fileno()], time.monotonic()
        deadline = measured + facility.timeout
        try:
            while status is None:
                ended = process.poll() is not None
                if select.select(pipes, [], [], 0 if ended else _POLL_SECONDS if pipes else 0.002)[0]:
                    chunk = os.read(pipes[0], 1 << 16)
                    pipes, written = pipes if chunk else [], written + len(chunk)
                    output = (output + chunk)[max(0, len(output) + len(chunk) - output_cap) :]
                elif ended:
                    status = "failed" if process.returncode else "passed"
                    break
                now = time.monotonic()
                if now > deadline:
                    status = "timeout"
                elif now > measured + _POLL_SECONDS:
                    measured = now
                    status = "out-of-memory" if _resident_bytes(process.pid) > memory else None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    cut = "[earlier output cut]\n" if written > output_cap else ""
    return CheckResult(status, cut + output.decode(errors="replace"))
