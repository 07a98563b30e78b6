"""A temporary folder that goes even if this process is killed. A clone holds the concealed files too."""

import subprocess
import sys
import tempfile
import weakref
from pathlib import Path

# Its input ends when its owner does. It tries again, as a last git command may still be writing.
_JANITOR = """
import sys
sys.stdin.buffer.read()
import os, shutil, time
for _ in range(50):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.2)
"""


def _clear(folder: tempfile.TemporaryDirectory[str], janitor: subprocess.Popen[bytes]) -> None:
    folder.cleanup()
    with janitor:
        janitor.kill()


class Scratch:
    def __init__(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="swarmworld-")
        self.path = Path(folder.name).resolve()
        janitor = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _JANITOR, self.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of a signal to the terminal's process group
        )
        self.close = weakref.finalize(self, _clear, folder, janitor)
