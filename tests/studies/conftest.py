import pytest

from tests.studies.societies import ON_CUE, on_threads


@pytest.fixture
def cues(tmp_path):
    (tmp_path / "cues").mkdir()
    return tmp_path / "cues"


@pytest.fixture
def on_cue(cues):
    return {"name": ON_CUE, "options": {"cues": str(cues)}}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A finished study whose societies build things. Tests that alter it take a copy."""
    design = {
        "populations": [3],
        "seeds": [1, 2, 3],
        "ticks": 240,
        "checkpoints": [120],
        "policy": "heuristic",
    }
    return on_threads(tmp_path_factory.mktemp("built"), 2, **design, options={"macroturn": 20})
