"""Finds a package, validates its documents in the order in which they refer to each other, and joins them."""

import difflib
import functools
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from swarmworld_env.documents import decode, echo, hint, parse_yaml, read_yaml, validate
from swarmworld_env.errors import InputError
from swarmworld_env.files import expanded
from swarmworld_env.scenarios import catalogs, schema
from swarmworld_env.scenarios.catalogs import PALETTE, in_slot_order
from swarmworld_env.scenarios.materials import Materials, check_effects, compile_materials
from swarmworld_env.scenarios.package import MANIFEST, Package, gather
from swarmworld_env.scenarios.scenario import Scenario
from swarmworld_env.scenarios.slots import GEOMETRY, PROPERTIES, SERVICES
from swarmworld_env.scenarios.values import MAX_PROSE, FrozenDict, Record, ScenarioError, printable

HOME = Path(__file__).parent
STARTER = HOME / "templates" / "starter"
DEFAULT_MATERIALS = HOME / "templates" / "materials.yaml"

# The parts of each role's document. They are validated one by one, since later parts refer to earlier ones.
REQUIRED_ROLES: dict[str, tuple[type[Record], ...]] = {
    "terrains": (catalogs.TerrainList,),
    "resources": (catalogs.ResourceList, schema.DepositList),
    "facilities": (catalogs.FacilityList, schema.PlacementList),
    "operations": (catalogs.OperationList,),
    "geometry": (schema.VariationPart, schema.Geometry),
    "fields": (schema.FieldList,),
}
ROLES: dict[str, tuple[type[Record], ...]] = {
    **REQUIRED_ROLES,
    "missions": (schema.Missions,),
    "disturbances": (schema.DisturbanceList,),
    "artifacts": (schema.Artifacts,),
    "rendering": (schema.Rendering,),
    "analysis": (schema.Analysis,),
    "materials": (Materials,),
}

R = TypeVar("R", bound=Record)


def builtin_scenarios() -> tuple[str, ...]:
    return tuple(sorted(manifest.parent.name for manifest in HOME.glob(f"*/{MANIFEST}")))


def names_builtin(name_or_path: object) -> bool:
    return isinstance(name_or_path, str) and name_or_path.lower() in builtin_scenarios()


def load_scenario(name_or_path: str | os.PathLike[str]) -> Scenario:
    """Load a built-in scenario by name, or a package by its folder or its `scenario.yaml`.

    A built-in name wins over a folder of that name; write `./name` for the folder.
    """
    with _as_scenario_error():
        return scenario_from_files(gather(_find(name_or_path)))


def scenario_from_files(files: Mapping[str, bytes]) -> Scenario:
    """Rebuild a scenario from its `files`, reading nothing else of the user's."""
    with _as_scenario_error():
        return _build(frozenset(files.items()))


def starter_files(identifier: str) -> dict[str, bytes]:
    """A small, commented package to start from, with `identifier` (a single word) as its id."""
    files = gather(STARTER)
    files[MANIFEST] = files[MANIFEST].replace(b"my_world", identifier.encode())
    return files


@contextmanager
def _as_scenario_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ScenarioError(str(error)) from None


def _find(name_or_path: str | os.PathLike[str]) -> Path:
    if names_builtin(name_or_path):
        return HOME / str(name_or_path).lower()
    path = expanded(name_or_path)
    folder = path.parent if path.name == MANIFEST else path
    # Unlike pathlib's, these tests answer False for a name that the system refuses.
    if os.path.lexists(folder / MANIFEST):
        return folder
    if os.path.lexists(path):
        raise ScenarioError(f"{path}: not a scenario package; give a folder that holds {MANIFEST}")
    place = f"in {path.parent}" if path.parent.name else "here"
    raise ScenarioError(
        f"scenario: {echo(path.name)} is neither a folder {place} nor a built-in scenario"
        + hint(path.name, builtin_scenarios())
    )


def _keys(part: type[Record]) -> list[str]:
    return [info.alias or name for name, info in part.model_fields.items()]


class _Documents:
    """A package's parsed documents. One file may serve several roles."""

    def __init__(self, package: Package) -> None:
        paths = package.manifest.documents
        _check_roles(paths)
        self.sources: dict[type[Record], str] = {}
        for role, parts in ROLES.items():
            if role in paths:
                self.sources.update(dict.fromkeys(parts, package.resolve(paths[role])))
        self.context: dict[str, Any] = {}
        self._data = {
            name: parse_yaml(package.files[name], name) for name in sorted({*self.sources.values()})
        }
        for name, data in self._data.items():
            allowed = [key for part, source in self.sources.items() if source == name for key in _keys(part)]
            for key in data:
                if key not in allowed:
                    shown = key if key.isidentifier() and len(key) < 60 else echo(key)
                    raise ScenarioError(f"{name}: {shown}: unknown key{hint(key, allowed)}")

    def read(self, part: type[R]) -> R:
        source = self.sources.get(part, "")
        data = self._data.get(source, {})
        return validate(part, {key: data[key] for key in _keys(part) if key in data}, source, self.context)


def _check_roles(paths: Mapping[str, str]) -> None:
    """Unknown roles are allowed, and only hashed, unless one looks like a slip for a role that is absent."""
    absent = [role for role in ROLES if role not in paths]
    for role in paths:
        if role not in ROLES and (near := difflib.get_close_matches(role.lower(), absent, 1, cutoff=0.8)):
            raise ScenarioError(f'{MANIFEST}: documents.{role}: unknown role; did you mean "{near[0]}"?')
    for role in REQUIRED_ROLES:
        if role in absent:
            raise ScenarioError(f"{MANIFEST}: documents.{role}: is required")


def _prompt(package: Package) -> str:
    if package.manifest.agent_prompt is None:
        return ""
    name = package.resolve(package.manifest.agent_prompt)
    text = "\n".join(decode(package.files[name], name).splitlines())
    if len(text) > MAX_PROSE:
        raise ScenarioError(f"{name}: longer than the limit of {MAX_PROSE:,} characters")
    try:
        return printable(text)
    except ValueError as error:
        raise ScenarioError(f"{name}: {error}") from None


def _labels(slots: tuple[str, ...], given: Mapping[str, str]) -> dict[str, str]:
    return FrozenDict({slot: given.get(slot, slot) for slot in slots})


@functools.lru_cache(maxsize=16)
def _build(files: frozenset[tuple[str, bytes]]) -> Scenario:
    package = Package(dict(files))
    manifest, documents = package.manifest, _Documents(package)
    read, known = documents.read, documents.context

    listed_operations = read(catalogs.OperationList).operations
    known["operation"] = in_slot_order(listed_operations)
    known["terrain"] = in_slot_order(read(catalogs.TerrainList).terrains)
    known["resource"] = in_slot_order(read(catalogs.ResourceList).resources)
    known["facility"] = in_slot_order(read(catalogs.FacilityList).facilities)
    variation = read(schema.VariationPart).jitter
    known["jitter group"] = variation.groups
    fields = read(schema.FieldList).fields
    known["field"] = tuple(field.id for field in fields)

    source = documents.sources.get(Materials)
    model = read(Materials) if source else validate(Materials, read_yaml(DEFAULT_MATERIALS), "", known)
    check_effects(listed_operations, model, documents.sources[catalogs.OperationList])
    missions, analysis = read(schema.Missions), read(schema.Analysis)
    rendering, artifacts = read(schema.Rendering), read(schema.Artifacts)
    colors = {overlay.field: overlay.color for overlay in rendering.field_overlays}

    return Scenario(
        id=manifest.id,
        version=manifest.version,
        name=manifest.name or manifest.id,
        description=manifest.description,
        prompt=_prompt(package),
        hash=package.hash,
        files=FrozenDict(sorted(package.files.items())),
        title=missions.title,
        objective=missions.objective,
        milestones=missions.milestones,
        default_recipe=missions.default_recipe.coded() if missions.default_recipe else None,
        terrains=known["terrain"],
        resources=known["resource"],
        facilities=known["facility"],
        operations=known["operation"],
        fields=fields,
        disturbances=read(schema.DisturbanceList).disturbances,
        materials=compile_materials(model, known["operation"], source or "the default material model"),
        geometry=read(schema.Geometry),
        variation=variation,
        placements=read(schema.PlacementList).placements,
        deposits=read(schema.DepositList).deposits,
        service_labels=_labels(SERVICES, {item.slot: item.label(item.slot) for item in rendering.services}),
        property_labels=_labels(PROPERTIES, analysis.property_names),
        geometry_labels=_labels(GEOMETRY, artifacts.geometry_names),
        composition_labels=analysis.composition_names or model.composition,
        artifact_name=artifacts.artifact_type.label("Material system"),
        artifact_examples=artifacts.examples,
        field_colors=FrozenDict(
            {field.id: colors.get(code) or PALETTE[code % len(PALETTE)] for code, field in enumerate(fields)}
        ),
    )
