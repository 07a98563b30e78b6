from pathlib import Path

import pytest

from swarmworld_env.scenarios import load_scenario, scenario_from_files, starter_files


@pytest.fixture
def edited():
    """Loads the starter package after replacing text in it: edited((file, old, new), ...)."""

    def load(*edits):
        files = starter_files("trial")
        for name, old, new in edits:
            assert old.encode() in files[name]
            files[name] = files[name].replace(old.encode(), new.encode(), 1)
        return scenario_from_files(files)

    return load


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "my wörld"
    root.mkdir()
    for name, data in starter_files("trial").items():
        (root / name).write_bytes(data)
    return root


@pytest.fixture
def published():
    """The package that the paper's authors publish."""
    path = Path(__file__).parents[3] / "shared" / "data" / "ashen_realms"
    if not path.is_dir():
        pytest.skip("the authors' ashen_realms package is not at ../shared/data")
    return load_scenario(path)
