"""A typed graph of one commit, and bounded neighbourhoods of it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from swarmworld_env.repository.outline import Outline, is_python, outline
from swarmworld_env.repository.paths import folders_of
from swarmworld_env.repository.workspace import MAX_TEXT_BYTES

Kind = Literal["task", "folder", "file", "symbol", "test", "facility", "candidate"]
Relation = Literal["contains", "imports", "tests", "concerns", "checks", "addresses", "changes"]
ROOT = "folder:."

_TEST_FILE = re.compile(r"(^|/)(tests?/|__tests__/|test_[^/]*$)|(_test|\.test|\.spec)\.\w+$")
_SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".d.ts", ".js", ".jsx", ".mjs", ".cjs")


class Node(NamedTuple):
    id: str
    kind: Kind
    path: str | None = None
    line: int | None = None


class Edge(NamedTuple):
    source: str
    relation: Relation
    target: str


class Neighbourhood(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    """The edge by which each node was reached."""
    more: int
    """Neighbours of the first node that are not shown."""


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.edges: dict[str, list[Edge]] = defaultdict(list)
        """Each node's edges, in and out."""

    def add(self, node: Node, container: str | None = None) -> None:
        if node.id not in self.nodes:
            self.nodes[node.id] = node
            if container:
                self.link(container, "contains", node.id)

    def link(self, source: str, relation: Relation, target: str) -> None:
        edge = Edge(source, relation, target)
        self.edges[source].append(edge)
        self.edges[target].append(edge)

    def locate(self, path: str) -> str | None:
        """The id of the file or folder at a path."""
        return next((name for name in (f"file:{path}", f"folder:{path}") if name in self.nodes), None)


def neighbourhood(graphs: Iterable[Graph], focus: str, limit: int, skip: int = 0) -> Neighbourhood:
    """Up to `limit` nodes of the graphs' union, nearest first. `skip` pages through the nearest."""
    graphs = list(graphs)

    def around(name: str) -> dict[str, Edge]:
        edges = (edge for graph in graphs for edge in graph.edges.get(name, ()))
        return {edge.target if edge.source == name else edge.source: edge for edge in edges}

    nearest = around(focus)
    reached = dict(islice(nearest.items(), skip, skip + limit - 1))
    more = max(0, len(nearest) - skip - len(reached))
    for name in list(reached):
        unseen = (pair for pair in around(name).items() if pair[0] != focus and pair[0] not in reached)
        reached |= dict(islice(unseen, limit - 1 - len(reached)))
    nodes = (next(graph.nodes[name] for graph in graphs if name in graph.nodes) for name in (focus, *reached))
    return Neighbourhood(tuple(nodes), tuple(reached.values()), more)


class Indexer:
    """Builds graphs. A file is parsed once, however many commits hold it."""

    def __init__(self) -> None:
        self._outlines: dict[tuple[str, bytes], Outline] = {}
        self._graphs: dict[str, Graph] = {}

    def index(self, commit: str, files: Mapping[str, bytes]) -> Graph:
        if commit not in self._graphs:
            self._graphs[commit] = self._build(files)
        return self._graphs[commit]

    def _build(self, files: Mapping[str, bytes]) -> Graph:
        graph = Graph()
        graph.add(Node(ROOT, "folder", "."))
        for path, data in files.items():
            container = ROOT
            for folder in folders_of(path):
                graph.add(Node(f"folder:{folder}", "folder", folder), container)
                container = f"folder:{folder}"
            graph.add(Node(f"file:{path}", "file", path), container)
            if (path, data) not in self._outlines:
                self._outlines[path, data] = outline(path, data) if len(data) <= MAX_TEXT_BYTES else Outline()
        for path, data in files.items():
            resolve = _python_module if is_python(path) else _script_module
            relation: Relation = "tests" if _TEST_FILE.search(path) else "imports"
            targets = (resolve(path, name, files.__contains__) for name in self._outlines[path, data].imports)
            for target in dict.fromkeys(targets):
                if target and target != path:
                    graph.link(
                        f"file:{path}", "imports" if _TEST_FILE.search(target) else relation, f"file:{target}"
                    )
        for path, data in files.items():
            holds_tests = _TEST_FILE.search(path)
            for name, line, is_case in self._outlines[path, data].symbols:
                kind: Kind = "test" if is_case and holds_tests else "symbol"
                owner = f"symbol:{path}#{name.rpartition('.')[0]}"
                graph.add(
                    Node(f"{kind}:{path}#{name}", kind, path, line),
                    owner if owner in graph.nodes else f"file:{path}",
                )
        return graph


def _python_module(importer: str, name: str, exists: Callable[[str], bool]) -> str | None:
    """`a.b.c` is the module a/b/c, or else a name in the module a/b."""
    parts = name.lstrip(".").split(".")
    folders = ["", *(folder + "/" for folder in folders_of(importer))]
    if level := len(name) - len(name.lstrip(".")):
        roots = folders[::-1][level - 1 : level]
    else:
        # Only a folder that is no package can be on the import path.
        roots = [
            root
            for root in (*reversed(folders), "src/", "lib/")
            if not root or not exists(root + "__init__.py")
        ]
    for module in "/".join(parts), "/".join(parts[:-1]):
        for root in roots if module or level else ():
            for path in (
                f"{root}{module}.py",
                posixpath.join(root, module, "__init__.py"),
                f"{root}{module}.pyi",
            ):
                if exists(path):
                    return path
    return None


def _script_module(importer: str, name: str, exists: Callable[[str], bool]) -> str | None:
    if not name.startswith("."):
        return None
    path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))
    # TypeScript imports a.ts by the name a.js.
    stems = (re.sub(r"\.[cm]?jsx?$", "", path), posixpath.normpath(path + "/index"))
    return next(
        filter(exists, (path, *(stem + suffix for stem in stems for suffix in _SCRIPT_SUFFIXES))), None
    )
