"""What the page tells of each agent, artifact and program."""

from collections import defaultdict
from operator import itemgetter
from typing import Any

from swarmworld_env.evaluation.stored import StoredRun
from swarmworld_env.records.designs import DESIGN_TEXTS
from swarmworld_env.records.ids import agent_index
from swarmworld_env.records.registry import diff
from swarmworld_env.scenarios import GEOMETRY, SERVICES

Row = dict[str, Any]
_OUTCOME = itemgetter("verb", "ok", "outcome", "mass", "resource", "to", "artifact")
_SAID = {"messages": "message", "publications": "publication", "tasks": "task", "teachings": "teaching"}
_ANSWER_CHARS = 1500
_FATES = {"collapse": "Collapsed", "dismantle": "Dismantled"}


def _picked(row: Row, *keys: str) -> Row:
    return {key: row[key] for key in keys}


def _refused_answer(decision: Row) -> Row:
    answer = decision["failure"] and (decision["metadata"] or {}).get("raw_output")
    return {"answer": str(answer)[:_ANSWER_CHARS]} if answer else {}


def agents(run: StoredRun) -> list[Row]:
    """Outcomes and changes of inventory are many, so they are lists of values without their keys."""
    removed = {row["agent"]: row["tick"] for row in run.rows("removals")}
    told: dict[str, Row] = {
        name: {"id": name, "removed": removed.get(name), "decisions": [], "outcomes": [], "inventory": []}
        for name in run.columns("agents")["agent"]
    }
    for row in run.rows("decisions"):
        told[row["agent"]]["decisions"].append(
            _picked(row, "tick", "first_slot", "plan", "research_state", "failure") | _refused_answer(row)
        )
    for row in run.rows("events"):
        if row["agent"]:
            slot = int(row["action"].rpartition("_")[2])
            told[row["agent"]]["outcomes"].append((row["tick"], slot, *_OUTCOME(row)))
    for row in run.rows("inventories"):
        told[row["agent"]]["inventory"].append((row["tick"], row["resource"], row["mass"]))
    return list(told.values())


def messages(run: StoredRun) -> list[Row]:
    """All that agents said, published, claimed or taught, in order."""
    said = [
        {
            "kind": kind,
            **_picked(row, "tick", "author"),
            "to": row.get("to"),
            "text": row["text"] if "text" in row else ", ".join(row["evidence"]),
            "heard_by": [agent_index(name) for name in row.get("heard_by", ())],
        }
        for table, kind in _SAID.items()
        for row in run.rows(table)
    ]
    return sorted(said, key=itemgetter("tick"))


def artifacts(run: StoredRun) -> list[Row]:
    installs = defaultdict(list)
    for row in run.rows("installations"):
        installs[row["artifact"]].append(_picked(row, "tick", "agent", "program", "forked_from", "inert"))
    invented_for = {
        row["artifact"]: SERVICES.index(max(SERVICES, key=row.__getitem__)) for row in run.rows("inventions")
    }
    return [
        {
            **_picked(row, "id", "member", "builder", "x", "y", "built", "ended", "invented", "parents"),
            **_picked(row, "mass", "utility"),
            "fate": _FATES.get(row["ended_by"]),
            "invented_for": invented_for.get(row["id"]),
            "design": _picked(row, *DESIGN_TEXTS),
            "geometry": [row[name] for name in GEOMETRY],
            "recipe": _picked(row, "inputs", "steps", "output_form", "design_principles"),
            "installs": installs[row["id"]],
            "credit": row["labour"] and _picked(row, "matter", "labour", "evidence"),
        }
        for row in run.rows("artifacts")
    ]


def programs(run: StoredRun) -> Row:
    """Each world's programs, and the diff of every fork, keyed by the two ids."""
    stored = run.stored_columns("programs")
    keys = "id", "member", "author", "tick", "parent", "lines"
    rows = zip(*(stored[key].tolist() for key in keys), strict=True)
    lines, installs = dict(zip(stored["id"], stored["lines"], strict=True)), run.columns("installations")
    forks = dict.fromkeys(zip(installs["forked_from"], installs["program"], strict=True))
    return {
        "programs": [dict(zip(keys, row, strict=True)) for row in rows],
        "diffs": {
            f"{parent} {child}": diff(lines[parent], lines[child]) for parent, child in forks if parent
        },
    }
