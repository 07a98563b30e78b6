"""`run` and `study` with `--policy llm`."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

from swarmworld_env.cli import app
from swarmworld_env.cli.llm import FLAGS
from swarmworld_env.errors import Halted, InputError
from swarmworld_env.evaluation import open_run, verify_run
from swarmworld_env.evaluation.study import open_study
from swarmworld_env.policies.llm import LLMOptions
from tests.llm.loopback import error, wander

RUN = ["run", "--agents", "3", "--ticks", "102"]  # 8 decisions
STUDY = ["study", "--conditions", "full,independent-search", "--populations", "2", "--seeds", "1,2"]
STUDY += ["--ticks", "60", "--no-statistics"]  # 16 decisions


@pytest.fixture
def llm(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return ["--policy", "llm", "--model", "stub", "--base-url", server.url]


def swarmworld(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


def digests(out):
    return {cell: summary["state_digest"] for cell, summary in open_study(out).summaries.items()}


def test_a_model_and_an_address_are_all_that_a_run_needs(server, llm, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789")
    assert "Model: 8 calls, 0.0% of decisions failed" in swarmworld(*RUN, *llm)
    (folder,) = Path("runs").iterdir()
    verify_run(folder)
    stored = json.dumps(list(open_run(folder).records()))
    assert json.dumps(wander(server.requests[0])) in stored
    assert all(name in stored for name in ("prompt_hash", "schema_hash", "max_tokens", "input_tokens"))
    assert "sk-test" not in stored + repr([path.read_bytes() for path in folder.iterdir()])
    assert open_run(folder).summary["usage"]["calls"] == server.calls == 8


def test_a_killed_run_asks_again_only_for_what_was_in_flight(server, llm):
    whole = json.loads(swarmworld(*RUN, *llm, "--out", "whole", "--json"))

    def kill_at_the_fifth(request):
        if request.number == 8 + 4:
            child.kill()
        return wander(request)

    server.respond = kill_at_the_fifth
    child = subprocess.Popen([sys.executable, "-m", "swarmworld_env", *RUN, *llm, "--out", "killed"])
    assert child.wait() != 0
    resumed = json.loads(swarmworld(*RUN, *llm, "--out", "killed", "--json"))
    assert server.calls == 8 + 8 + 1
    assert all(resumed[key] == whole[key] for key in ("state_digest", "usage"))


@pytest.mark.parametrize("command", [RUN, STUDY, [*RUN, "--condition", "independent-search"]])
@pytest.mark.parametrize("policy", ["llm", "heuristic+llm"])
def test_a_dry_run_calls_and_writes_nothing_and_foretells_the_calls(server, llm, command, policy):
    words = [*command, *llm, "--policy", policy, "--input-price", "1", "--output-price", "4"]
    foretold = json.loads(swarmworld(*words, "--dry-run", "--json"))
    assert (server.calls, list(Path().iterdir())) == (0, [])
    swarmworld(*words, "--max-calls", str(foretold["calls"]))
    assert server.calls == foretold["calls"]
    assert 0 < foretold["estimated"]["cost"] < foretold["at_most"]["cost"]
    if policy == "llm":
        assert tuple(foretold["prompt"].values()) in [
            (one.system, one.user, one.schema) for one in server.requests
        ]
        assert foretold["prompt"]["user"] in swarmworld(*words, "--dry-run")


def test_a_study_probes_once_and_calls_for_its_cells_together(server, llm):
    barrier = threading.Barrier(6, timeout=10)  # one agent of each society, and both members of each search
    server.respond = lambda request: (1 <= request.number <= 6 and barrier.wait(), wander(request))[1]
    assert "Model: 16 calls" in swarmworld(*STUDY, *llm, "--concurrency", "6")
    assert (server.calls, server.most_in_flight) == (17, 6)
    assert "agent_" not in server.requests[0].user


def test_a_halted_study_carries_on_to_the_same_digests(server, llm):
    swarmworld(*STUDY, *llm, "--out", "whole")
    with pytest.raises(Halted, match="max_calls"):
        swarmworld(*STUDY, *llm, "--out", "halted", "--max-calls", "11")
    assert server.calls <= 17 + 11
    assert not open_study("halted").failures
    swarmworld(*STUDY, *llm, "--out", "halted")
    assert (server.calls, digests("halted")) == (34, digests("whole"))


@pytest.mark.parametrize(
    ("reply", "cause"), [("Hello!", "did not keep to the JSON schema"), (error(404), "404")]
)
def test_a_failed_probe_costs_one_call_and_does_not_bind_the_folder(server, llm, reply, cause):
    server.respond = lambda _: reply
    for model in ("mistyped", "stub"):
        with pytest.raises(Halted, match=cause):
            swarmworld(*STUDY, *llm, "--model", model)
    server.respond = wander
    swarmworld(*STUDY, *llm)
    assert server.calls == 2 + 17


def test_a_run_is_bound_to_its_folder_by_its_first_paid_answer(server, llm):
    words = [*RUN, *llm, "--out", "run"]
    server.respond = lambda request: error(404) if request.body["model"] == "mistyped" else wander(request)
    with pytest.raises(Halted, match=r"usually ends in /v1$"):
        swarmworld(*words, "--model", "mistyped")
    with pytest.raises(Halted, match="the same command then carries on"):
        swarmworld(*words, "--max-calls", "1")
    with pytest.raises(InputError, match="different experiment"):
        swarmworld(*words, "--model", "another")
    assert "Model: 8 calls" in swarmworld(*words)


def test_a_dry_run_allows_for_cache_writes_and_names_a_limit_that_is_too_low(llm):
    words = [*RUN, *llm, "--dry-run", "--input-price", "1", "--output-price", "0"]
    most = json.loads(swarmworld(*words, "--cache-write-price", "1.25", "--json"))["at_most"]
    assert most["cost"] == pytest.approx(1.25 * most["input_tokens"] / 1e6)
    assert "passes max_calls = 7" in swarmworld(*words, "--max-calls", "7")
    assert "passes max_calls" not in swarmworld(*words, "--max-calls", "8")


def test_flags_override_a_files_options(server, llm):
    options = {"model": "filed", "base_url": server.url, "temperature": 0.2}
    Path("run.yaml").write_text(json.dumps({"policy": {"name": "llm", "options": options}}))
    swarmworld(*RUN, "run.yaml", "--temperature", "0.9", "--extra-body", '{"seed": 3}')
    assert server.requests[0].body.items() >= {"model": "filed", "temperature": 0.9, "seed": 3}.items()


def test_flags_that_cannot_work_are_refused(llm):
    for words, message in (
        ([*RUN, *llm[2:]], "add --policy llm"),
        ([*RUN, *llm[:2], *llm[4:]], "needs --model"),
        ([*RUN, *llm, "--extra-body", "seed=3"], "JSON object"),
        ([*STUDY, *llm, "--scheduler", llm[-1]], "one process"),
    ):
        with pytest.raises(InputError, match=message):
            swarmworld(*words)


def test_every_option_has_a_flag_and_a_place_in_the_manual():
    page = (Path(__file__).parents[2] / "docs/llm.md").read_text(encoding="utf-8")
    assert {name for panel in FLAGS.values() for name in panel} == {*LLMOptions.model_fields, "dry_run"}
    assert [name for name in LLMOptions.model_fields if f"`{name}`" not in page] == []
