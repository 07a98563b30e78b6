"""Tables that are put together on reading, so that the trace holds each text and each fact once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from swarmworld_env.records.columns import Array, objects
from swarmworld_env.records.designs import DESIGN_TEXTS
from swarmworld_env.records.registry import diff

if TYPE_CHECKING:
    from swarmworld_env.evaluation.stored import StoredRun

Table = dict[str, Array]


def _looked_up(keys: Iterable[Any], values: Mapping[Any, Any], default: Any = None) -> Array:
    return objects([values.get(key, default) for key in keys])


def _by(table: Table, key: str, value: str) -> dict[Any, Any]:
    """A later row overrides an earlier one."""
    return dict(zip(table[key].tolist(), table[value].tolist(), strict=True)) if table else {}


def _only(table: Table, chosen: Array) -> Table:
    return {name: column[chosen.astype(bool)] for name, column in table.items()}


def _actions(run: "StoredRun") -> Table:
    decisions = run.stored_columns("decisions")
    columns = (decisions[name].tolist() for name in ("tick", "agent", "first_slot", "plan"))
    rows = [
        (f"action{agent.removeprefix('agent')}_{slot}", tick, agent, action["verb"], action)
        for tick, agent, first, plan in zip(*columns, strict=True)
        for slot, action in enumerate(plan or (), first)
    ]
    names = "id", "tick", "agent", "verb", "action"
    table = {name: objects([row[place] for row in rows]) for place, name in enumerate(names)}
    return table | {"tick": table["tick"].astype(int)}


def _written(run: "StoredRun", made: Array, field: str, default: Any) -> Array:
    """A field of the actions that made these things. An id differs from its action's only in its prefix."""
    actions = _by(run.columns("actions"), "id", "action")
    return objects([actions.get(f"action_{one.partition('_')[2]}", {}).get(field, default) for one in made])


def _with_text(name: str) -> Callable[["StoredRun"], Table]:
    def join(run: "StoredRun") -> Table:
        table = run.stored_columns(name)
        return table | {"text": _written(run, table["id"], "text", "")}

    return join


def _batches(run: "StoredRun") -> Table:
    table = run.stored_columns("batches")
    recipes = _written(run, table["id"], "recipe", {})
    return table | {
        "output_form": objects([recipe.get("output_form") for recipe in recipes]),
        "design_principles": objects([recipe.get("design_principles", []) for recipe in recipes]),
    }


def _installations(run: "StoredRun") -> Table:
    evidence = run.stored_columns("evidence")
    table = _only(evidence, evidence["program"].astype(bool) & (evidence["kind"] != "inspection"))
    kept = "tick", "artifact", "program", "forked_from", "known_from", "inert"
    return {
        "evidence": table["id"],
        "agent": table["author"],
        **{name: table[name] for name in kept},
        "reused": table["known_from"].astype(bool),
    }


def _programs(run: "StoredRun") -> Table:
    table, isolated = run.stored_columns("programs"), run.stored_columns("agents")["member"].any()
    members = _by(run.stored_columns("agents"), "agent", "member") if isolated else {}
    authors: dict[tuple[int, str], dict[str, None]] = defaultdict(dict)
    for use in run.rows("installations"):
        if not use["reused"]:
            authors[members.get(use["agent"], 0), use["program"]][use["agent"]] = None
    lines, places = _by(table, "id", "lines"), zip(table["member"].tolist(), table["id"], strict=True)
    pairs = zip(table["parent"], table["lines"], strict=True)
    return table | {
        "authors": objects([list(authors[place]) for place in places]),
        "diff": objects([list(diff(lines[parent], own)) if parent else [] for parent, own in pairs]),
    }


def _artifacts(run: "StoredRun") -> Table:
    table, events = run.stored_columns("artifacts"), run.stored_columns("events")
    names, generated = table["id"], table.pop("generated_design")
    designs = [one or other for one, other in zip(generated, _written(run, names, "design", {}), strict=True)]
    table |= {text: objects([design.get(text, "") for design in designs]) for text in DESIGN_TEXTS}
    batches = run.columns("batches")
    for name in ("inputs", "steps", "output_form", "design_principles"):
        table[name] = _looked_up(table["batch"], _by(batches, "id", name))
    endings = _only(events, ((events["verb"] == "collapse") | (events["verb"] == "dismantle")) & events["ok"])
    credits = run.stored_columns("credits")
    return table | {
        "program": _looked_up(names, _by(run.columns("installations"), "artifact", "program")),
        "ended": _looked_up(names, _by(endings, "artifact", "tick")),
        "ended_by": _looked_up(names, _by(endings, "artifact", "verb")),
        "invented": _looked_up(names, _by(run.stored_columns("inventions"), "artifact", "tick")),
        **{
            name: _looked_up(names, _by(credits, "artifact", name))
            for name in ("matter", "labour", "evidence")
        },
    }


def _resources(name: str) -> Callable[["StoredRun"], Table]:
    def join(run: "StoredRun") -> Table:
        table = run.stored_columns(name)
        if not table:
            return table
        y, x = np.divmod(table.pop("cell"), run.config["width"])
        return table | {
            "x": x,
            "y": y,
            "resource": objects(run.legend["resource"])[run.layout["resource"][y, x]],
        }

    return join


DERIVED = {"actions": _actions, "installations": _installations}
JOINS: dict[str, Callable[["StoredRun"], Table]] = {
    **DERIVED,
    **{name: _with_text(name) for name in ("messages", "publications", "tasks")},
    **{name: _resources(name) for name in ("resources", "assay_resources")},
    "artifacts": _artifacts,
    "batches": _batches,
    "programs": _programs,
}
