"""Whatever is read either works or raises InputError. `FUZZ_EXAMPLES=5000` fuzzes longer, with new seeds."""

import copy
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import swarmworld_env as sw
from swarmworld_env.actions import ACTIONS
from swarmworld_env.documents import parse_yaml
from swarmworld_env.engine.materials import evaluate_recipe
from swarmworld_env.evaluation import Study, open_run, verify_run
from swarmworld_env.evaluation.run_file import RunFile
from swarmworld_env.records.programs import ACTUATORS, FORMS, OPS, SENSORS, Assembler
from swarmworld_env.scenarios import builtin_scenarios, load_scenario, scenario_from_files, starter_files
from tests.traces.editing import records_of, write_chained

LONGER = int(os.environ.get("FUZZ_EXAMPLES", 0))
TRACE = Path(__file__).parents[1] / "traces" / "format_1" / "trace.jsonl.gz"


def fuzz(examples):
    return settings(
        max_examples=LONGER or examples,
        derandomize=not LONGER,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def phrases(*words, most=8, between=""):
    return st.lists(st.sampled_from(words), max_size=most).map(between.join)


EDGES = st.sampled_from([0, 1, -1, 1e-300, 0.5, 1e6, -1e6, 2**31, 2**63, 10**400, "", "last", "é\0", "~x"])
JUNK = st.recursive(
    EDGES | st.none() | st.booleans() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def places(node):
    """Of a long list, only the first items."""
    keys = range(min(len(node), 12)) if isinstance(node, list) else node if isinstance(node, dict) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


def damaged(data, document):
    """A copy with one value dropped, or replaced by junk or by another of its values."""
    document = copy.deepcopy(document)
    slots = list(places(document))
    anywhere = st.integers(0, len(slots) - 1).map(slots.__getitem__)
    node, key = data.draw(anywhere)
    if data.draw(st.integers(0, 5)) == 5:
        del node[key]
    else:
        node[key] = data.draw(EDGES | JUNK | anywhere.map(lambda slot: copy.deepcopy(slot[0][slot[1]])))
    return document


def play(scenario):
    env = sw.parallel_env(scenario=scenario, n_agents=2, width=24, height=20, disturbance_interval=2)
    env.reset(seed=0)
    env.action_space("agent_0").seed(0)
    for _ in range(6):
        env.step({"agent_0": env.action_space("agent_0").sample()})
    assert np.isfinite(env.freeze().ground["fields"]).all()


YAML_WORDS = (
    "a|b|: |:|\n|\n  |- |[|]|{|}|,|&x |*x|<<: |? |!!str |'|\"|\\|#|>|---|%|~|=|0|1|_|.|e|-|x|\t|\xa0|\x85|é"
)


@fuzz(300)
@given(phrases(*YAML_WORDS.split("|"), most=14), st.sampled_from(["", "a: ", "a: &x {b: 1}\nc: "]))
def test_any_text_is_a_mapping_or_is_refused_in_one_line(text, opening):
    try:
        assert isinstance(parse_yaml((opening + text).encode(), "f.yaml"), dict)
    except sw.InputError as error:
        assert str(error).startswith("f.yaml: ")
        assert "\n" not in str(error)


@fuzz(100)
@given(st.sampled_from([(RunFile, RunFile.read), (Study, Study.of)]), st.data())
def test_a_damaged_config_or_study_is_read_or_refused(tmp_path_factory, kind, data):
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    model, read = kind
    path.write_text(yaml.safe_dump(damaged(data, model().model_dump(mode="json"))))
    with suppress(sw.InputError):
        assert isinstance(read(path), model)


@fuzz(60)
@given(st.sampled_from(builtin_scenarios()), st.data())
def test_a_damaged_scenario_can_be_played_or_is_refused(builtin, data):
    files = dict(load_scenario(builtin).files)
    name = data.draw(st.sampled_from([name for name in files if name.endswith(".yaml")]))
    files[name] = yaml.safe_dump(damaged(data, parse_yaml(files[name], name)), sort_keys=False).encode()
    with suppress(sw.InputError):
        play(scenario_from_files(files))


FORMULAS = st.recursive(
    st.sampled_from(
        ["care", "clay", "total_intensity", "0", "-1", "0.5", "1e6", "1e999", "9" * 400, "'a'", "1j"]
    ),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["({}+{})", "{}*{}", "{}/{}", "{}**{}", "-{}", "min({},{})", "clip({})", "max({})", "{}[{}]"]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@fuzz(40)
@given(FORMULAS)
def test_a_formula_gives_a_share_or_is_refused(formula):
    files = starter_files("fuzz")
    model = parse_yaml(files["materials.yaml"], "")
    model["properties"]["quality"] = formula
    with suppress(sw.InputError):
        scenario = scenario_from_files(
            files | {"materials.yaml": yaml.safe_dump(model, sort_keys=False).encode()}
        )
        result = evaluate_recipe(scenario, *scenario.default_recipe)
        assert all(0 <= value <= 1 for value in (*result.properties, result.utility))


@cache
def small_world():
    return sw.parallel_env(n_agents=2, width=24, height=20, energy=True)


@cache
def an_action_for_each_verb():
    space, found = small_world().action_space("agent_0"), {}
    space.seed(0)
    while len(found) < len(ACTIONS):
        plan = sw.Plan.model_validate(space.sample()).model_dump(mode="json")
        found |= {action["verb"]: action for action in plan["plan"]}
    return found


@fuzz(150)
@given(st.sampled_from(list(ACTIONS)), st.booleans(), st.data())
def test_a_damaged_plan_runs_or_is_a_failed_decision(verb, as_text, data):
    env, plan = small_world(), damaged(data, {"plan": [an_action_for_each_verb()[verb]]})
    if as_text:
        text = json.dumps(plan).encode()
        cut = data.draw(st.integers(0, 2 * len(text)))
        plan = text[:cut] + data.draw(st.binary(max_size=1)) + text[cut:]
    env.reset(seed=0)
    failure = env.step({"agent_0": plan})[4]["agent_0"].get("failed_decision", "")
    assert env.action_space("agent_0").contains(plan) == (not failure)
    assert len(failure) < 500
    assert len(env.records.attempts()) <= (not failure)


OPERANDS = {
    "r": st.sampled_from(["r0", "R15", "r3,", "r16"]),
    "N": st.sampled_from(["-0", "-1e-7", "1_0", "٣"]) | st.floats().map(str),
    "S": st.sampled_from([*SENSORS, "Solar", "toxic_gas", "toxic gas"]),
    "A": st.sampled_from([*ACTUATORS, "HEAL", "r0"]),
}


@st.composite
def lines(draw):
    op = draw(st.sampled_from(OPS))
    return " ".join([op, *(draw(OPERANDS[operand[0]]) for operand in FORMS[op].split())])


@fuzz(150)
@given(st.lists(lines() | st.text(max_size=8), min_size=1, max_size=2).map("\r\n".join))
def test_a_program_is_refused_or_keeps_its_id_through_the_engines_rows(text):
    assembler = Assembler(small_world().scenario)
    plan = {"plan": [{"verb": "install_program", "artifact": "last", "program": text}]}
    if small_world().action_space("agent_0").contains(plan):
        lines = sw.Plan.model_validate(plan).plan[0].program
        assert assembler.disassemble(assembler.assemble(lines)) == lines
        assert sw.program_id(lines) == sw.program_id(text)


@pytest.fixture(scope="module")
def records():
    return records_of(TRACE)


@fuzz(40)
@given(st.data())
def test_a_trace_with_a_sound_chain_and_a_damaged_record_is_read_or_refused(tmp_path_factory, records, data):
    kind = data.draw(st.sampled_from(sorted({record["kind"] for record in records})))
    at = next(at for at, record in enumerate(records) if record["kind"] == kind)
    path = tmp_path_factory.getbasetemp() / "damaged.jsonl.gz"
    write_chained(path, [*records[:at], damaged(data, records[at]), *records[at + 1 :]])
    with suppress(sw.InputError):
        verify_run(path)
        run = open_run(path)
        for name in ("ticks", "checkpoints", "scenario", "layout", "legend"):
            with suppress(sw.InputError):
                getattr(run, name)
        for name in run.table_names:
            with suppress(sw.InputError):
                assert len({len(column) for column in run.columns(name).values()}) <= 1
