"""A file as someone typed or saved it reads as the clean one does, or is refused with place and cause."""

import dataclasses
import json
import re
from pathlib import Path

import pytest

import swarmworld_env as sw
from swarmworld_env.evaluation import Study, run_episode
from swarmworld_env.evaluation.run_file import RunFile
from swarmworld_env.scenarios import load_scenario, scenario_from_files, starter_files

CONFIG = "n_agents: 10\nharvest_rate: 0.001\ncondition: no-communication\nenergy: true\nseed: 10\n"
STUDY = "conditions: [no-communication]\nseeds: [8, 9, 10]\noptions:\n  harvest_rate: 0.001\n"
READERS = {"config": (CONFIG, RunFile.read), "study": (STUDY, Study.of)}
SAVED = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "accents": lambda text: "# Zoë's café\n" + text,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no last newline": str.rstrip,
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_package(folder):
    for name, data in starter_files("mine").items():
        write(folder / name, data.decode())
    return folder


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", READERS)
def test_how_a_file_was_saved_changes_nothing(tmp_path, kind, saved):
    text, read = READERS[kind]
    assert read(write(tmp_path / "my rün.yaml", SAVED[saved](text))) == read(write(tmp_path / "a.yaml", text))


@pytest.mark.parametrize("saved", SAVED)
def test_how_a_package_was_saved_changes_only_its_hash(saved):
    clean = starter_files("mine")
    varied = {name: SAVED[saved](data.decode()).encode() for name, data in clean.items() if "yaml" in name}
    one, other = scenario_from_files(clean), scenario_from_files(clean | varied)
    assert repr(dataclasses.astuple(dataclasses.replace(other, hash=one.hash, files=one.files))) == repr(
        dataclasses.astuple(one)
    )


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("harvest_rate: 1e-3", "harvest_rate", 0.001),
        ("max_cycles: 1e3", "max_cycles", 1000),
        ("max_cycles: 1_000", "max_cycles", 1000),
        ("n_agents: '12'", "n_agents", 12),
        ("seed: 010", "seed", 10),
        ("condition: No_Communication", "condition", "no-communication"),
        ("phases: Aligned", "phases", "aligned"),
        ("energy: Yes", "energy", True),
    ],
)
def test_a_value_means_what_it_looks_like(tmp_path, line, key, value):
    assert getattr(RunFile.read(write(tmp_path / "run.yaml", line)), key) == value


@pytest.mark.parametrize("version", ["1.0", "1.10", "2026-01-31"])
def test_a_version_stays_as_typed(version):
    files = starter_files("mine")
    files["scenario.yaml"] = re.sub(
        rb"(?m)^version:.*", b"version: " + version.encode(), files["scenario.yaml"]
    )
    assert scenario_from_files(files).version == version


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("config", "seed: 1\nseed: 2", 'line 2, column 1: repeated key "seed"'),
        ("config", "N_Agents: 3", 'N_Agents: unknown key; did you mean "n_agents"?'),
        ("config", "policy: {nmae: random}", 'policy.nmae: unknown key; did you mean "name"?'),
        ("config", "condition: {mesaging: no}", 'mesaging: unknown key; did you mean "messaging"?'),
        ("config", "harvest_rate: 0,3", "harvest_rate: should be a valid number"),
        (
            "config",
            "scenario: no",
            "scenario: should be text, got false; put words such as no and on in quotes",
        ),
        ("config", "scenario: ''", "scenario: should have at least 1 character"),
        ("study", "options: {phases: aligned, phases: staggered}", 'repeated key "phases"'),
        ("study", "options: {phase: aligned}", 'phase: unknown key; did you mean "phases"?'),
        ("study", "populations: [1,050]", "populations: commas part numbers"),
    ],
)
def test_a_slip_is_named_with_its_file(tmp_path, kind, text, message):
    path = write(tmp_path / "slip.yaml", text)
    with pytest.raises(sw.InputError, match=f"^{re.escape(str(path))}: .*{re.escape(message)}"):
        READERS[kind][1](path)


def test_a_misspelt_option_of_a_policy_is_named():
    with pytest.raises(sw.InputError, match=r'policy\.options: unknown key "sead"; did you mean "seed"'):
        run_episode(sw.Config(max_cycles=1), 0, {"name": "random", "options": {"sead": 1}})


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(
    ("typed", "loaded"),
    [
        ("../my wörlds/one", "mine"),
        ("~/my wörlds/one", "mine"),
        ("./biofoundry", "mine"),
        ("BioFoundry", "biofoundry"),
    ],
)
@pytest.mark.parametrize("start", [".", "configs"])
def test_a_scenario_is_found_from_its_config(tmp_path, monkeypatch, kind, typed, loaded, start):
    write_package(tmp_path / "my wörlds" / "one")
    write_package(tmp_path / "configs" / "biofoundry")
    path = write(tmp_path / "configs" / "run.yaml", f"scenario: {typed}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / start)
    assert load_scenario(READERS[kind][1](path.relative_to(tmp_path / start)).scenario).id == loaded


def test_a_path_object_never_means_a_built_in(tmp_path, monkeypatch):
    write_package(tmp_path / "biofoundry")
    monkeypatch.chdir(tmp_path)
    assert sw.parallel_env(scenario=Path("biofoundry")).scenario.id == "mine"


@pytest.mark.parametrize(
    ("typed", "mend"), [("biofoundy", 'did you mean "biofoundry"'), ("~worlds/mine", "choose from")]
)
def test_a_scenario_that_is_not_found_says_where_it_was_sought(tmp_path, typed, mend):
    with pytest.raises(sw.InputError, match=f"scenario: .* in {re.escape(str(tmp_path))}.*{mend}"):
        sw.parallel_env(sw.Config.from_yaml(write(tmp_path / "run.yaml", f"scenario: {typed}")))


def test_a_portfolio_does_not_depend_on_where_its_scenario_lay(tmp_path):
    for name in ("here", "there"):
        env = sw.parallel_env(n_agents=1, scenario=write_package(tmp_path / name))
        env.reset(seed=0)
        env.freeze().save(tmp_path / f"{name}.zip")
    assert (tmp_path / "here.zip").read_bytes() == (tmp_path / "there.zip").read_bytes()


def test_a_plan_as_typed_is_queued_as_the_clean_one():
    def queued(resource, operation, program, saved=str):
        recipe = {
            "inputs": [{"resource": resource, "mass": 1}],
            "steps": [{"operation": operation, "intensity": 0.001}],
        }
        plan = [
            {"verb": "wait"},
            {"verb": "formulate", "recipe": recipe},
            {"verb": "install_program", "artifact": "last", "program": program},
        ]
        env = sw.parallel_env(n_agents=1)
        env.reset(seed=0)
        assert env.step({"agent_0": saved(json.dumps({"plan": plan}, indent=1))})[4] == {"agent_0": {}}
        return env.state_digest()

    def on_windows(text):
        return ("\ufeff" + text.replace("\n", "\r\n").replace("0.001", "1e-3")).encode()

    clean = queued("KELP", "WASH", ["const r0 0.001", "actuate heal r0"])
    assert queued("kelp", "Wash", "CONST R0, 1e-3\r\n\r\n  actuate Heal r0\r\n", on_windows) == clean
    assert queued("SHELL", "WASH", ["const r0 0.001", "actuate heal r0"]) != clean
