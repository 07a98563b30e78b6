"""The rules of earning evidence: inspect, search and run. Each returns the fields of its `Outcome`."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from swarmworld_env.documents import echo, hint
from swarmworld_env.repository.actions import Inspect, Run, Search
from swarmworld_env.repository.graph import Node
from swarmworld_env.repository.paths import within
from swarmworld_env.repository.society import Member, Society
from swarmworld_env.repository.tasks import renew_leases
from swarmworld_env.repository.workspace import as_text
from swarmworld_env.repository.worktree import Refused, content_hash, named_path

PAGE = 6000
"""Characters that one inspection shows."""
MAX_HITS = 20
_HIT_WIDTH = 160


def _files(society: Society, member: Member) -> Mapping[str, bytes]:
    return member.worktree.files if member.worktree else society.workspace.files(society.head)


def _page(text: str, start: int) -> tuple[str, str]:
    """Whole lines from line `start`, and a remark that says which."""
    lines = text.removesuffix("\n").split("\n")
    if start > len(lines):
        raise Refused(f"`start` is past the last line, {len(lines)}")
    shown = "\n".join(lines[start - 1 : start + PAGE])
    if len(shown) > PAGE:
        shown = shown[:PAGE].rpartition("\n")[0] or shown[:PAGE]
    end = start + shown.count("\n")
    return shown + "\n", f"lines {start}-{end} of {len(lines)}"


def _node(society: Society, member: Member, name: str) -> Node:
    path = name.removeprefix("file:").removeprefix("./").removesuffix("/") or "."
    if path in _files(society, member):
        return Node(f"file:{path}", "file", path)
    for graph in society.work_graph(member), society.code:
        node = graph.nodes.get(name) or graph.nodes.get(f"folder:{path}")
        if node and (node.kind == "folder" or node.path is None or node.path in _files(society, member)):
            return node
    # A concealed path gets the same answer as one that is not there.
    raise Refused(f"there is no node {echo(name)}; search for it")


def inspect(society: Society, member: Member, action: Inspect) -> dict[str, Any]:
    node, start = _node(society, member, action.node), action.start or 1
    found: dict[str, Any] = {"reason": "your neighbourhood is now centred on it"}
    if node.kind == "candidate":
        candidate = society.candidates[node.id]
        if society.contract.read_programs or candidate.author == member.name:
            patch = society.workspace.clone.patch(candidate.base, candidate.commit)
            found["text"], found["reason"] = _page(patch.decode(errors="replace"), start)
    elif node.kind == "task":
        found["text"] = society.tasks[node.id].model_dump_json()
    elif node.kind != "folder" and node.path:
        data = _files(society, member)[node.path]
        found |= {
            "path": node.path,
            "hash": content_hash(data),
            "reason": f"{len(data)} bytes, not shown as text",
        }
        if (text := as_text(data)) is not None:
            found["text"], found["reason"] = _page(text, action.start or node.line or 1)
    member.focus, member.page = node.id, start - 1 if node.kind == "folder" else 0
    seen = f" ({found['reason']}, hash {found['hash']})" if "hash" in found else ""
    return {"id": member.earn(f"inspected {node.id}{seen}"), **found}


def _hits(files: Mapping[str, bytes], sought: str, under: str | None) -> Iterator[str]:
    for path, data in files.items():
        if under is None or within(path, [under]):
            if sought in path.lower():
                yield path
            text = as_text(data) or ""
            if sought in text.lower():
                for number, line in enumerate(text.split("\n"), 1):
                    if (column := line.lower().find(sought)) >= 0:
                        left = max(0, column - _HIT_WIDTH // 2)
                        yield f"{path}:{number}: {line[left : left + _HIT_WIDTH].strip()}"


def search(society: Society, member: Member, action: Search) -> dict[str, Any]:
    if "\n" in action.text:
        raise Refused("search for text within one line")
    under = None if action.under in (None, ".", "./") else named_path(action.under or "")
    hits = list(islice(_hits(_files(society, member), action.text.lower(), under), MAX_HITS + 1))
    count = f"more than {MAX_HITS} matches" if len(hits) > MAX_HITS else f"{len(hits)} matches"
    evidence = member.earn(f"searched {under or 'all files'} for {echo(action.text)}: {count}")
    return {"id": evidence, "reason": count, "text": "\n".join(hits[:MAX_HITS])}


def run(society: Society, member: Member, action: Run) -> dict[str, Any]:
    name, worktree = action.facility.removeprefix("facility:"), member.worktree
    if name not in society.config.visible:
        raise Refused(f"there is no facility {echo(name)}{hint(name, society.config.visible)}")
    revision = worktree.tree if worktree else society.head
    result = society.workspace.run_visible([name], revision)[name]
    if worktree:
        worktree.results[name] = result.status
        renew_leases(society, member, worktree.intent.tasks)
    evidence = member.earn(
        f"ran {name} on {'worktree' if worktree else 'head'} {revision[:12]}: {result.status}"
    )
    return {"id": evidence, "reason": result.status, "text": result.output}
