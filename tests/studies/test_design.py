import pytest

from swarmworld_env import InputError
from swarmworld_env.evaluation import Study
from swarmworld_env.evaluation.run_file import RunFile


def test_the_presets_are_the_papers_matrices():
    short, long = Study.of("paper-800"), Study.of("paper-3200")
    assert len(short.cells()) == 48
    assert (short.populations, short.seeds) == ((50, 100, 200), (3201, 3202, 3203, 3204))
    assert short.ticks / short.config("full", 50).macroturn == 16
    assert long.conditions == ("full", "no-explicit-culture", "independent-search")
    assert (long.populations, long.seeds) == ((100,), (3301, 3302, 3303, 3304))
    assert long.scored_ticks == (400, 800, 1600, 2400, 3200)


@pytest.mark.parametrize("seeds", ["1,2,3", "3, 1 2", "1-3", "1..3", ["1-2", 3], range(1, 4), [3, 2, 1]])
def test_seeds_mean_the_same_however_they_are_typed(seeds):
    assert Study.of(seeds=seeds).seeds == (1, 2, 3)


def test_shortening_a_preset_drops_its_later_checkpoints():
    assert Study.of("paper-3200", ticks=1000).scored_ticks == (400, 800, 1000)


def test_a_file_names_its_own_contracts_and_a_scenario_beside_it(tmp_path):
    file = tmp_path / "study.yaml"
    text = "conditions: [No_Archive, Full]\ncontracts: {no-archive: {archive: false}}\n"
    file.write_text(text + "scenario: mine\nseeds: 7\n", encoding="utf-8-sig", newline="\r\n")
    study = Study.of(file)
    assert (study.conditions, study.seeds) == (("full", "no-archive"), (7,))
    assert not study.contract("no-archive").archive
    assert study.scenario == str(tmp_path / "mine")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "paper-80"}, 'did you mean "paper-800"'),
        ({"seed": [1]}, 'did you mean "seeds"'),
        ({"seeds": [1, 1]}, "seeds: 1 is listed twice"),
        ({"seeds": []}, "seeds: should have at least 1"),
        ({"seeds": "5-1"}, "should rise"),
        ({"seeds": "0-999999999999"}, "at most 10,000"),
        ({"seeds": range(10**12)}, "at most 10,000"),
        ({"populations": "1,000"}, "write thousands without"),
        ({"populations": [0]}, "populations"),
        ({"conditions": "ful"}, 'did you mean "full"'),
        ({"contracts": {"../up": {}}}, "letters, digits and hyphens"),
        ({"contracts": {"full": {}}}, "built-in condition"),
        ({"contracts": {"no-mail": {}, "No_Mail": {}}}, "contracts: two names"),
        ({"checkpoints": [900]}, "past the last tick"),
        ({"options": {"n_agents": 3}}, "populations"),
        ({"options": {"macroturns": 3}}, 'did you mean "macroturn"'),
        ({"trials": 10**6}, "past the limit"),
    ],
)
def test_a_bad_design_is_refused_with_the_mend(options, message):
    with pytest.raises(InputError, match=message):
        Study.of(**options)


@pytest.mark.parametrize("read", [Study.of, RunFile.read])
def test_a_policys_files_are_relative_to_the_config(tmp_path, read):
    file = tmp_path / "étude 1.yaml"
    file.write_text("policy: {name: llm+random, options: {model: m, prompt: my prompt.md}}")
    assert read(file).policy.options == {"model": "m", "prompt": str(tmp_path / "my prompt.md")}
    numeric = "options: {interface: numeric}\n" if read == Study.of else "interface: numeric\n"
    file.write_text(numeric + "policy: {name: model, options: {model: ppo.zip}}")
    assert read(file).policy.options == {"model": str(tmp_path / "ppo.zip")}


def test_seeds_padded_with_zeros_are_not_octal(tmp_path):
    file = tmp_path / "study.yaml"
    file.write_text("seeds: [07, 08, 0011]")
    assert Study.of(file).seeds == (7, 8, 11)
    file.write_text("seeds: [1,010]")  # one number or two
    with pytest.raises(InputError, match="no leading zero"):
        Study.of(file)
