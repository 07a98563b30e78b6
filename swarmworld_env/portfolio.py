"""A frozen world, and the file that holds one."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any, Self

import numpy as np
from pydantic import ConfigDict, Field

from swarmworld_env.config import MAX_TICKS, Config
from swarmworld_env.documents import validate
from swarmworld_env.engine import REVISION
from swarmworld_env.engine.constants import RESOURCES, SERVICE_UNIT, TERRAINS, WINDOW
from swarmworld_env.engine.schema import Array
from swarmworld_env.engine.scoring import PER_TOTAL, performance
from swarmworld_env.errors import InputError
from swarmworld_env.files import replacing
from swarmworld_env.records.designs import Design, Model, Recipe
from swarmworld_env.records.entries import Services
from swarmworld_env.records.programs import Program
from swarmworld_env.scenarios import Facility, Scenario, scenario_from_files

FORMAT_VERSION = 1
MAX_UNPACKED = 4 << 30

Amount = Annotated[float, Field(ge=0, le=1e6)]
Count = Annotated[int, Field(ge=0)]
Tick = Annotated[int, Field(ge=0, le=MAX_TICKS)]
_Supplied = Annotated[
    tuple[Annotated[int, Field(ge=0, le=SERVICE_UNIT)], ...], Field(min_length=6, max_length=6)
]
_CODES = {"terrain": TERRAINS, "resource": RESOURCES, "facility": len(Facility)}
_GROUND = (*_CODES, "capacity", "regrowth", "mass", "fields")


class FrozenArtifact(Model):
    """A live artifact. Under independent search, `member` says whose world it stands in."""

    model_config = ConfigDict(revalidate_instances="never")

    id: str
    member: Count = 0
    x: Count
    y: Count
    built: Tick = 0
    invention: bool = False
    design: Design
    recipe: Recipe
    program: Program | None
    mass: Annotated[float, Field(ge=0.001, le=1e6)]
    properties: Annotated[tuple[Annotated[float, Field(ge=0, le=1)], ...], Field(min_length=8, max_length=8)]
    damage: Amount
    wear: Amount
    maturity: Annotated[float, Field(ge=0, le=1)]
    water: Amount
    reserve: Amount
    opening: Annotated[float, Field(ge=0, le=1)]
    storm: Amount
    history: Annotated[tuple[_Supplied, ...], Field(min_length=WINDOW, max_length=WINDOW)]
    """Services on each of the last ticks, in 65,535ths, at index tick mod 16."""

    @property
    def health(self) -> float:
        return 1.0 - self.damage - self.wear

    @property
    def services(self) -> Services:
        return Services(*(sum(column) * PER_TOTAL for column in zip(*self.history, strict=True)))

    @property
    def performance(self) -> float:
        return performance(np.array(self.services))


class _Manifest(Model):
    format_version: int
    engine_revision: int
    seed: Count
    tick: Tick
    config: dict[str, Any]
    artifacts: tuple[FrozenArtifact, ...]


@dataclass(frozen=True, eq=False)
class Portfolio:
    """The live artifacts of a society and the land that they stand on, with no agents. It is immutable.

    `ground` holds terrain, resource, facility, capacity and regrowth as [y, x], mass as [member, y, x]
    and fields as [member, field, y, x]. A shared world has one member.
    """

    config: Config
    scenario: Scenario
    seed: int
    tick: int
    artifacts: tuple[FrozenArtifact, ...]
    ground: Mapping[str, Array]
    engine_revision: int = REVISION

    def __post_init__(self) -> None:
        self._check()
        for plane in self.ground.values():
            plane.flags.writeable = False
        object.__setattr__(self, "ground", MappingProxyType(dict(self.ground)))

    def _check(self) -> None:
        """The engine trusts its tables, so whatever it will index by is checked here."""
        grid, members = (self.config.height, self.config.width), self.config.settings().members
        shapes = {"mass": (members, *grid), "fields": (members, len(self.scenario.fields), *grid)}
        for name in _GROUND:
            plane, shape = self.ground[name], shapes.get(name, grid)
            if plane.shape != shape or plane.dtype.kind != ("u" if name in _CODES else "f"):
                raise InputError(f"{name} should be an array of shape {shape}")
            if not np.isfinite(plane).all() or plane.max() >= _CODES.get(name, np.inf):
                raise InputError(f"{name} holds a value out of range")
        sites = set()
        for artifact in self.artifacts:
            site = artifact.member, artifact.y, artifact.x
            if site in sites or any(at >= extent for at, extent in zip(site, (members, *grid), strict=True)):
                raise InputError(f"{artifact.id} is off the grid, or shares its cell")
            sites.add(site)

    def __len__(self) -> int:
        return len(self.artifacts)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Portfolio)
            and (self._manifest(), self.scenario) == (other._manifest(), other.scenario)
            and all(np.array_equal(self.ground[name], other.ground[name]) for name in _GROUND)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.config, self.scenario, self.seed, self.tick, self.artifacts, dict(self.ground)
        return Portfolio, (*fields, self.engine_revision)

    def _manifest(self) -> _Manifest:
        return _Manifest(
            format_version=FORMAT_VERSION,
            engine_revision=self.engine_revision,
            seed=self.seed,
            tick=self.tick,
            config=self.config.stored(),
            artifacts=self.artifacts,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a zip of JSON, `.npy` arrays and the scenario's files. Equal portfolios give equal bytes."""
        with replacing(Path(path)) as draft, zipfile.ZipFile(draft, "w") as archive:

            def write(name: str, data: str | bytes) -> None:
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

            write("portfolio.json", self._manifest().model_dump_json())
            for name, data in sorted(self.scenario.files.items()):
                write(f"scenario/{name}", data)
            for name in _GROUND:
                np.save(buffer := io.BytesIO(), _as_differences(self.ground[name], name))
                write(f"{name}.npy", buffer.getvalue())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open a saved portfolio. Nothing in the file is unpickled or run."""
        try:
            with zipfile.ZipFile(path) as archive:
                return cls._read(archive)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, MemoryError) as error:
            raise InputError(f"{path}: not a portfolio, or a damaged one: {error}") from None

    @classmethod
    def _read(cls, archive: zipfile.ZipFile) -> Self:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED:,} bytes")
        document = json.loads(archive.read("portfolio.json"))
        if isinstance(document, dict) and document.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError(f"has a format later than version {FORMAT_VERSION}; upgrade swarmworld-env")
        manifest = validate(_Manifest, document, "portfolio.json")
        names = (name for name in archive.namelist() if name.startswith("scenario/"))
        planes = {
            name: np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False) for name in _GROUND
        }
        return cls(
            config=validate(Config, manifest.config, "config"),
            scenario=scenario_from_files(
                {name.removeprefix("scenario/"): archive.read(name) for name in names}
            ),
            seed=manifest.seed,
            tick=manifest.tick,
            artifacts=manifest.artifacts,
            ground={name: _as_differences(plane, name) for name, plane in planes.items()},
            engine_revision=manifest.engine_revision,
        )


def _as_differences(plane: Array, name: str) -> Array:
    """XOR the later members' bytes with the first's, so that alike worlds compress. It is its own inverse."""
    if name not in ("mass", "fields"):
        return plane
    plane = np.array(plane, order="C")
    plane[1:].view(np.uint8)[:] ^= plane[:1].view(np.uint8)
    return plane
