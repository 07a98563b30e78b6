import os
import re
import shutil
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import pytest

import swarmworld_env as sw
from benchmarks.viewer import CHROMIUM_FLAGS
from swarmworld_env.policies import HeuristicPolicy
from swarmworld_env.wrappers import FrozenEvaluation, RecordTrace

MARKUP = "</script><img src=x onerror=window.ran=1><!-- &amp; $film 水"
AGENT_TEXTS = {
    *("goal", "hypothesis", "progress", "next_checkpoint", "collaboration_need", "text", "output_form"),
    *("name", "claimed_function", "architecture", "inspirations", "predicted_effects"),
}


@dataclass
class Played:
    """A recorded episode, with what the live environment said along the way."""

    folder: Path
    env: object
    views: dict = field(default_factory=dict)  # by (tick, agent)
    summaries: dict = field(default_factory=dict)  # by tick
    portfolios: dict = field(default_factory=dict)  # by tick


def play(folder, rewrite=lambda tick, action: action, stop=None, **options):
    env = RecordTrace(FrozenEvaluation(sw.parallel_env(**options), seeds=[1]), folder)
    played, policy, world = Played(folder, env), HeuristicPolicy(seed=0), env.unwrapped
    observations, _ = env.reset(seed=7)
    while env.agents and world.tick != stop:
        for agent in world.due_agents:
            played.views[world.tick, agent] = observations[agent]["view"].to_dict()
        actions = {agent: rewrite(world.tick, sent) for agent, sent in policy.act(observations).items()}
        observations, *_ = env.step(actions)
        if world.tick % 80 == 0:
            played.summaries[world.tick], played.portfolios[world.tick] = world.summary(), world.freeze()
    env.close()
    return played


def with_markup(tick, sent):
    """The plan with markup in every text that an agent can write. Some decisions fail, with markup too."""

    def marked(value):
        if isinstance(value, list):
            return [marked(item) for item in value]
        if not isinstance(value, dict):
            return value
        texts = {key: f"{key} {MARKUP}" for key in value.keys() & AGENT_TEXTS}
        if "inputs" in value:
            texts |= {"output_form": f"output_form {MARKUP}", "design_principles": [f"principle {MARKUP}"]}
        return {key: marked(item) for key, item in value.items()} | texts

    if tick == 1:
        return sw.Decision(None, f"failure {MARKUP}", {"raw_output": f"answer {MARKUP}"})
    plan = sw.Plan.model_validate(sent).model_dump(mode="json")
    notes = {"research_state": sw.ResearchState().model_dump(mode="json")}
    return marked(plan | notes | {"plan": [{"verb": "message", "text": ""}, *plan["plan"][:11]]})


@pytest.fixture(scope="session")
def marked_up_scenario(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenario") / "marked"
    shutil.copytree(str(files("swarmworld_env.scenarios") / "biofoundry"), folder)
    for path in folder.glob("*.yaml"):
        text = re.sub(r"\bname: ([\w -]+)", rf'name: "\1 {MARKUP}"', path.read_text(encoding="utf-8"))
        path.write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def society(tmp_path_factory):
    return play(tmp_path_factory.mktemp("society"), n_agents=40, max_cycles=480)


@pytest.fixture(scope="session")
def isolated(tmp_path_factory):
    return play(
        tmp_path_factory.mktemp("isolated"), n_agents=6, max_cycles=400, condition="independent-search"
    )


@pytest.fixture(scope="session")
def marked_up(tmp_path_factory, marked_up_scenario):
    options = {"n_agents": 12, "max_cycles": 400, "scenario": marked_up_scenario}
    return play(tmp_path_factory.mktemp("marked_up"), with_markup, **options)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "these tests need chromium on PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
