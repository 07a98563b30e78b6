"""The replay page: this folder's HTML, CSS and JavaScript around one run's data, as a single file."""

import base64
import gzip
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from swarmworld_env.engine.schema import Array

STYLES = ("layout", "panels")
SCRIPTS = (
    *("dom", "film", "camera", "land", "map", "pointer", "charts", "timeline"),
    *("overview_panel", "agent_panel", "artifact_panel", "main"),
)
"""They are joined in this order into one module, so each may use the names of the others."""
MAX_SAMPLED = 16_000_000
"""Numbers in one sampled array. A larger one keeps only every so many samples."""


class Film:
    """A run's data as the page reads it: arrays, then JSON, then the offset of the JSON."""

    def __init__(self) -> None:
        self._arrays = bytearray()

    def add(self, ticks: Array, samples: Array, dtype: str) -> dict[str, Any]:
        """Store [tick, ...] as "u1" or "<u2", and return what the page needs to find it."""
        kept = sorted({*range(0, len(ticks), 1 + samples.size // MAX_SAMPLED), len(ticks) - 1})
        rows = (
            np.rint(samples[kept])
            .clip(0, np.iinfo(dtype).max)
            .astype(dtype)
            .reshape(len(kept), samples[0].size)
        )
        rows[1:] -= rows[:-1].copy()  # differences wrap around, and compress far better
        self._arrays += bytes(len(self._arrays) % 2)
        place = {"offset": len(self._arrays), "bytes": rows.itemsize, "size": rows.shape[1]}
        self._arrays += rows.tobytes()
        return place | {"ticks": ticks[kept].tolist()}

    def page(self, description: dict[str, Any]) -> str:
        """All text travels in base64, so none of it is ever seen by the browser's HTML parser."""
        text = json.dumps(description, separators=(",", ":"))
        data = self._arrays + text.encode() + len(self._arrays).to_bytes(4, "little")
        script = "".join(_read(f"{name}.js") for name in SCRIPTS)
        return Template(_read("page.html")).substitute(
            style="".join(_read(f"{name}.css") for name in STYLES),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            film=base64.b64encode(gzip.compress(data, compresslevel=4, mtime=0)).decode(),
        )


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
