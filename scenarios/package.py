"""A package's files: gathering them from a folder without leaving it, and hashing them."""

import hashlib
import json
import posixpath
from collections.abc import Mapping
from pathlib import Path

from swarmworld_env.documents import check_size, echo, parse_yaml, read_bytes, suggest, validate
from swarmworld_env.scenarios.schema import Manifest
from swarmworld_env.scenarios.values import ScenarioError

MANIFEST = "scenario.yaml"
# The hash is over resolved paths. Where a reference went through a link, this extra entry records where to.
LINKS = ".links.json"


def parse_manifest(data: bytes) -> Manifest:
    return validate(Manifest, parse_yaml(data, MANIFEST, verbatim=("id", "version")), MANIFEST)


def references(manifest: Manifest) -> dict[str, str]:
    """Every path that the manifest names, by its place there."""
    named = {f"documents.{role}": path for role, path in manifest.documents.items()}
    return named if manifest.agent_prompt is None else {**named, "agent_prompt": manifest.agent_prompt}


def gather(folder: Path) -> dict[str, bytes]:
    """The manifest and all that it names, by resolved path relative to `folder`."""
    root = folder.resolve()
    files: dict[str, bytes] = {}
    links: dict[str, str] = {}

    def take(reference: str, place: str) -> bytes:
        try:
            path = (root / reference).resolve()
            inside = path.is_relative_to(root)
            found = inside and path.is_file()
        except (OSError, RuntimeError, ValueError):  # too long, a loop of links, a zero byte
            raise ScenarioError(f"{place}: {echo(reference)} is not a usable path") from None
        if not inside:
            raise ScenarioError(
                f"{place}: {echo(reference)} leads outside the package; move the file into it"
            )
        if not found:
            near = [file.relative_to(root).as_posix() for file in path.parent.glob("*.*") if path != root]
            raise ScenarioError(f"{place}: {echo(reference)} is not a file{suggest(reference, near)}")
        name = path.relative_to(root).as_posix()
        if name == LINKS:
            raise ScenarioError(f"{place}: the name {LINKS} is reserved; rename the file")
        if name != posixpath.normpath(reference):
            links[reference] = name
        files[name] = read_bytes(path, name)
        return files[name]

    for place, reference in references(parse_manifest(take(MANIFEST, MANIFEST))).items():
        take(reference, f"{MANIFEST}: {place}")
    if links:
        files[LINKS] = json.dumps(links, sort_keys=True).encode()
    return files


class Package:
    """Files in memory, as `gather` returns them. `files` keeps only those that the manifest names."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._given = files
        self._links = parse_yaml(files[LINKS], LINKS) if LINKS in files else {}
        self.files = {LINKS: files[LINKS]} if LINKS in files else {}
        manifest_name = self.resolve(MANIFEST, MANIFEST)
        self.manifest = parse_manifest(files[manifest_name])
        named = [
            self.resolve(path, f"{MANIFEST}: {place}") for place, path in references(self.manifest).items()
        ]
        digest = hashlib.sha256()
        for name in sorted([manifest_name, *named], key=lambda name: name.split("/")):
            digest.update(name.encode() + b"\0" + files[name] + b"\0")
        self.hash = digest.hexdigest()

    def resolve(self, reference: str, place: str = MANIFEST) -> str:
        """The key in `files` that a path in the manifest stands for."""
        name = posixpath.normpath(str(self._links.get(reference, reference)))
        if name.split("/")[0] in ("", ".."):
            raise ScenarioError(f"{place}: {echo(reference)} leads outside the package")
        if name not in self._given:
            raise ScenarioError(f"{place}: {echo(reference)} is missing{suggest(name, self._given)}")
        check_size(self._given[name], name)
        self.files[name] = self._given[name]
        return name
