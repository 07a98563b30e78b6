import json

import pytest
from PIL import Image, ImageColor
from typer.testing import CliRunner

from swarmworld_env.cli.scenario import app
from swarmworld_env.errors import InputError
from swarmworld_env.scenarios import load_scenario


def run(*arguments):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_list_names_the_built_ins():
    assert [row["id"] for row in json.loads(run("list", "--json"))] == ["biofoundry", "lunar_outpost"]


def test_a_new_scenario_passes_its_check(tmp_path):
    folder = tmp_path / "worlds" / "Salt Flats"
    run("new", folder)
    report = json.loads(run("check", folder, "--width", 40, "--height", 30, "--json"))
    assert (report["id"], report["hash"], report["warnings"]) == (
        "salt_flats",
        load_scenario(folder).hash,
        [],
    )
    assert sum(report["terrain_counts"].values()) == 40 * 30
    assert (len(report["facilities"]), len(report["disturbance_centers"])) == (6, 2)
    assert report["default_recipe"]["yield"] == pytest.approx(0.98 - 0.04 * 1.6)


def test_new_never_overwrites(folder):
    (folder / "prompt.md").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        run("new", folder)
    assert (folder / "prompt.md").read_text() == "mine"


def test_check_warns_of_an_operation_that_nothing_offers(folder):
    workshop = folder / "workshop.yaml"
    workshop.write_text(workshop.read_text().replace("[GRIND, PRESS]", "[GRIND]"))
    assert "Warning: agents can reach no workspace for PRESS" in run("check", folder)


@pytest.mark.parametrize(("width", "height"), [(72, 54), (16, 400)])
def test_preview_uses_the_packages_colours(tmp_path, width, height):
    run("preview", "lunar_outpost", "--out", tmp_path / "map.png", "--width", width, "--height", height)
    scenario = load_scenario("lunar_outpost")
    with Image.open(tmp_path / "map.png") as image:
        shown = {color for _, color in image.getcolors(1 << 24)}
    assert {
        ImageColor.getrgb(entry.color) for entry in (*scenario.terrains, *scenario.facilities[1:])
    } <= shown
