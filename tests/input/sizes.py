"""For each row of docs/limits.md, a function that offers the product an input of a given size."""

import functools
import gzip
import re
import zipfile
from pathlib import Path

import yaml

import swarmworld_env as sw
from swarmworld_env.assay import check_assay
from swarmworld_env.documents import parse_yaml, read_yaml
from swarmworld_env.evaluation import Study
from swarmworld_env.records.columns import unpack
from swarmworld_env.records.trace import verify_trace
from swarmworld_env.scenarios import scenario_from_files, starter_files

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
STATED = {
    what: int(most.replace(",", ""))
    for what, most in re.findall(r"(?m)^\| (.+) \| ([\d,]+) \|$", PAGE.read_text("utf-8"))
}


def parts(size, each):
    """How many parts of this size it takes to reach `size`."""
    return -(-size // each)


def plan(sent):
    sw.parallel_env(n_agents=1, plan_limit=64).action_space("agent_0").validate(sent)


def action(verb, **fields):
    plan({"plan": [{"verb": verb, **fields}]})


def yaml_file(text):
    Path("big.yaml").write_text(text)
    read_yaml(Path("big.yaml"))


def aliases(size):
    hundreds, rest = divmod(size - 104, 100)  # the mapping, two keys, one list, and the anchor's hundred
    yaml_file(f"a: &a [{'1, ' * 99}]\nb: [{'*a, ' * hundreds}{'1, ' * rest}]")


def scenario(name, *path, value):
    """The starter package with one value replaced, or changed by a function."""
    files = starter_files("large")
    document = parse_yaml(files[name], name)
    node = functools.reduce(lambda node, key: node[key], path[:-1], document)
    node[path[-1]] = value(node[path[-1]]) if callable(value) else value
    scenario_from_files(
        files | {name: yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False).encode()}
    )


def trace_line(size):
    """Compressed pieces may be joined, so a line of any size is quick to write."""
    megabytes, rest = divmod(size, 1 << 20)
    Path("big.gz").write_bytes(gzip.compress(b"0" * (1 << 20)) * megabytes + gzip.compress(b"0" * rest))
    verify_trace("big.gz")


def portfolio(size):
    """A zip whose directory gives its entries this size in all."""
    with zipfile.ZipFile("big.zip", "w") as archive:
        for name, share in ("portfolio.json", size // 2), ("mass.npy", size - size // 2):
            archive.writestr(name, "{}")
            archive.getinfo(name).file_size = share
    sw.Portfolio.load("big.zip")


OFFERS = {
    "Cells along a side of the grid": lambda n: sw.Config.of(width=n, height=n),
    "Agents in a society": lambda n: sw.Config.of(n_agents=n),
    "Ticks in an episode": lambda n: sw.Config.of(max_cycles=n),
    "Cells in all the worlds of an independent search": lambda n: sw.Config.of(
        condition="independent-search", width=100, height=100, n_agents=parts(n, 10_000)
    ),
    "Cells in all the worlds of a `vector_env`": lambda n: sw.vector_env(
        num_worlds=parts(n, 1_000_000), width=1000, height=1000, n_agents=1
    ),
    "Agents in all the worlds of a `vector_env`": lambda n: sw.vector_env(
        num_worlds=parts(n, 1000), n_agents=1000
    ),
    "`n_agents` × `plan_limit`": lambda n: sw.Config.of(n_agents=parts(n, 64), plan_limit=64),
    "Episodes in a study": lambda n: Study.of(conditions="full", seeds=1, trials=n),
    "Weather seeds in an assay": lambda n: check_assay(range(n), 1),
    "Ticks in an assay": lambda n: check_assay([1], n),
    "Actions in a plan, at the highest `plan_limit`": lambda n: plan({"plan": [{"verb": "wait"}] * n}),
    "Characters in a plan's JSON text": lambda n: plan('{"plan": []}'.ljust(n)),
    "Characters in a message": lambda n: action("message", text="é" * n),
    "Characters in a publication": lambda n: action("publish", text="é" * n, evidence=["last"]),
    "Lines in a program": lambda n: action("install_program", artifact="last", program="const r0 1\n" * n),
    "Characters in a line of a program": lambda n: action(
        "install_program", artifact="last", program=["const r0 1".ljust(n)]
    ),
    "Bytes in a YAML file": lambda n: yaml_file("a: 1 #".ljust(n)),
    "Levels of nesting": lambda n: yaml_file("a: " + "[" * (n - 1) + "]" * (n - 1)),
    "Keys and values, with aliases expanded": aliases,
    "Documents in a package": lambda n: scenario(
        "scenario.yaml",
        "documents",
        value=lambda roles: roles | {f"x{i}": "map.yaml" for i in range(n - len(roles))},
    ),
    "Fields": lambda n: scenario(
        "weather.yaml", "fields", value=lambda old: old + [{"id": f"x{i}"} for i in range(n - len(old))]
    ),
    "Radial bumps in a field": lambda n: scenario(
        "weather.yaml", "fields", 0, "initial", value={"radial": [{"center": [0.5, 0.5]}] * n}
    ),
    "Features, deposits, placements or disturbances": lambda n: scenario(
        "map.yaml", "features", value=lambda items: items[:1] * n
    ),
    "Characters in a name": lambda n: scenario("scenario.yaml", "name", value="x" * n),
    "Characters in a prompt or other prose": lambda n: scenario_from_files(
        starter_files("large") | {"prompt.md": b"x" * n}
    ),
    "Magnitude of a number": lambda n: scenario("weather.yaml", "fields", 0, "range", value=[-n, n]),
    "Characters in a formula": lambda n: scenario(
        "materials.yaml", "properties", "quality", value="care".ljust(n)
    ),
    "Levels in a formula": lambda n: scenario(
        "materials.yaml", "properties", "quality", value="+" * n + "care"
    ),
    "Bytes in a trace's decompressed line": trace_line,
    "Numbers in one packed column of a trace": lambda n: unpack({"shape": [n], "dtype": "<i1", "steps": ""}),
    "Bytes in an unpacked portfolio": portfolio,
}


def complaint(what, size):
    """What the product says of an input of this size. Empty if it is accepted."""
    try:
        OFFERS[what](size)
    except ValueError as error:
        return str(error)
    return ""
