from types import SimpleNamespace

import pytest

from swarmworld_env.evaluation import analysis
from tests.analysis import stories
from tests.studies.societies import on_threads


@pytest.fixture(scope="session")
def weir(tmp_path_factory):
    path = tmp_path_factory.mktemp("weir")
    story = SimpleNamespace(**stories.weir(path), path=path, run=analysis.open_societies(path))
    story.run.measure()
    return story


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    design = {"populations": [4], "seeds": [1, 2], "ticks": 400, "checkpoints": [200], "policy": "heuristic"}
    design["conditions"] = ["full", "no-communication", "no-explicit-culture", "independent-search"]
    options = {"width": 32, "height": 24}
    societies = analysis.open_societies(
        on_threads(tmp_path_factory.mktemp("study"), 1, **design, options=options)
    )
    societies.measure()
    return societies
