"""The typed graph, and the bounded part of it that an agent sees."""

import pytest

pytestmark = pytest.mark.repository
SURVEY = {"mode": "read-only", "facilities": [], "goal": {"success": {"confirmed_problems": 1}}}


def graph_of(project, files):
    project.add(files)
    graph = project.play(**SURVEY).env.graph
    return graph, {edge for edges in graph.edges.values() for edge in edges}


def targets(edges, source, relation):
    return {edge.target.partition(":")[2] for edge in edges if edge[:2] == (source, relation)}


def test_python_symbols_imports_and_tests(project):
    main = """import json, pkg.a as alias
from . import b, NAME
from .sub.c import *
text = "import pkg.unused"  # import pkg.unused
class Stack:
    @property
    def top(self):
        from pkg.late import thing
if True:
    async def later(): ...
def broken(:
"""
    modules = dict.fromkeys(
        (f"src/pkg/{name}.py" for name in ("__init__", "a", "b", "sub/c", "late", "unused", "json")), ""
    )
    test = "from pkg.main import Stack\nclass TestStack:\n    def test_top(self): ...\ndef helper(): ...\n"
    graph, edges = graph_of(project, modules | {"src/pkg/main.py": main, "tests/test_main.py": test})
    assert targets(edges, "file:src/pkg/main.py", "imports") == {
        f"src/pkg/{name}.py" for name in ("__init__", "a", "b", "sub/c", "late")
    }
    assert targets(edges, "symbol:src/pkg/main.py#Stack", "contains") == {"src/pkg/main.py#Stack.top"}
    assert graph.nodes["symbol:src/pkg/main.py#later"].line == 10
    assert targets(edges, "file:tests/test_main.py", "tests") == {"src/pkg/main.py"}
    assert [name for name, node in graph.nodes.items() if node.kind == "test"] == [
        "test:tests/test_main.py#TestStack.test_top"
    ]


def test_typescript_and_javascript_symbols_imports_and_tests(project):
    main = """import React from "react";
import type { A } from "./a.js";
export * from "../shared";
const { c } = require("./c");
const later = () => import("./d");
// import "./unused"
export interface Shape { side: number }
export default class Box<T> { open(): void {} }
export function make() { return <div/>; }
"""
    test = "import Box from './main';\ndescribe('Box', () => { it('opens', () => {}); });\n"
    others = dict.fromkeys(["web/a.ts", "shared/index.js", "web/c.cjs", "web/d.jsx", "web/unused.ts"], "")
    graph, edges = graph_of(
        project, others | {"web/main.tsx": main, "web/main.test.js": test, "x.rs": "fn f() {}"}
    )
    assert targets(edges, "file:web/main.tsx", "imports") == others.keys() - {"web/unused.ts"}
    names = {name.partition("#")[2] for name in graph.nodes if name.startswith("symbol:web/main.tsx")}
    assert names == {"later", "Shape", "Box", "Box.open", "make"}
    assert "test:web/main.test.js#Box.opens" in graph.nodes
    assert targets(edges, "file:web/main.test.js", "tests") == {"web/main.tsx"}
    assert "file:x.rs" in graph.nodes and not targets(edges, "file:x.rs", "contains")


def test_a_neighbourhood_is_bounded_and_pages_through_a_large_folder(project):
    project.add({f"many/{number:02}.py": "\ndef f(): ...\n" for number in range(30)})
    table, seen = project.play(**SURVEY, neighbourhood=11), set()
    for start, more in (1, 21), (11, 11), (21, 1), (31, 0):
        table.do(0, "inspect", node="many", start=start)
        around = table.views[0].neighbourhood
        assert len(around.nodes) <= 11 and around.more == more
        seen |= {node.path for node in around.nodes if node.kind == "file"}
    assert len(seen) == 30
    assert table.do(0, "inspect", node="symbol:many/07.py#f").text == "def f(): ...\n"


def test_tasks_facilities_and_candidates_are_nodes_too(project):
    table = project.play()
    candidate = table.build(0)
    table.do(1, "inspect", node=candidate)
    edges = table.views[1].neighbourhood.edges
    assert {
        (candidate, "addresses", "goal"),
        (candidate, "changes", "file:src/answer.txt"),
        ("facility:gate", "checks", "goal"),
    } <= set(edges)
