import contextlib
import pickle

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmworld_env.scenarios import (
    Resource,
    ScenarioError,
    Terrain,
    builtin_scenarios,
    generate_world,
    load_scenario,
    scenario_from_files,
    starter_files,
)


def test_the_authors_package_has_its_published_hash(published):
    assert published.hash == "68b280eb0a59b1322692e48513c2693c866b94b83e79c743ac25cdd5da588cef"
    assert published.service_labels["remediation"] == "Lava diversion"
    assert published.property_labels["stiffness"] == "strength"


@pytest.mark.parametrize("name", builtin_scenarios())
def test_a_scenario_travels_whole(name):
    scenario = load_scenario(name)
    assert scenario.id == name
    assert scenario_from_files(scenario.files).hash == scenario.hash
    assert pickle.loads(pickle.dumps(scenario)) == scenario


def test_a_scenario_cannot_be_changed():
    scenario = load_scenario("biofoundry")
    with pytest.raises(TypeError):
        scenario.files["prompt.md"] = b""
    with pytest.raises(ValueError, match="read-only"):
        scenario.materials.registers[0] = 1
    with pytest.raises(ValueError, match="frozen"):
        scenario.fields[0].decay = 1


def test_an_edit_is_seen_at_the_next_load(folder):
    before = load_scenario(folder)
    assert load_scenario(folder / "scenario.yaml") == before
    (folder / "prompt.md").write_bytes("\ufeffÉté\r\nhiver\r\n".encode())
    after = load_scenario(folder)
    assert (after.prompt, after.hash != before.hash) == ("Été\nhiver", True)


def test_references_may_be_codes_ids_slots_or_names(edited):
    terrains = edited().terrains
    assert {terrains.code(word) for word in (4, "4", "CLAY_PIT", " clay-pit ", "Chitin garden")} == {4}
    for bad in (9, -1, True, None, "clay pot"):
        with pytest.raises(ScenarioError, match="unknown terrain"):
            terrains.code(bad)


def test_an_id_wins_over_another_entrys_slot(edited):
    scenario = edited(("resources.yaml", "id: SAND", "id: kelp"))
    assert scenario.resources.code("kelp") == Resource.SHELL


def test_omitted_keys_take_their_defaults(edited):
    scenario = edited(
        ("resources.yaml", "0.3], energy: 1}", "0.3]}"),
        ("weather.yaml", "    artifact_damage: 0.6\n", ""),
        ("scenario.yaml", "0.1.0", "1.10"),
    )
    assert [scenario.resources[code].energy for code in (Resource.KELP, Resource.SHELL)] == [1, 0]
    storm = scenario.disturbances[1]
    assert (storm.name, storm.artifact_damage, storm.resource_deltas) == ("STORM", 0.3, (0,) * 9)
    assert storm.field_deltas == (0, 0, 0.7, 0, 0.3)
    assert scenario.fields[4].sources[Terrain.TEST_FIELD] == 0.008
    assert scenario.version == "1.10"


MISTAKES = [
    (
        "weather.yaml",
        "diffusion: 0.06",
        "difusion: 0.06",
        'fields[2].difusion: unknown key; did you mean "diffusion"?',
    ),
    (
        "weather.yaml",
        "diffusion: 0.06",
        "diffusion: 0.3",
        "fields[2].diffusion: should be less than or equal to 0.25",
    ),
    ("weather.yaml", "decay: 0.01", "decay: .nan", "fields[2].decay: should be a finite number"),
    ("weather.yaml", "decay: 0.01", "decay: yes", "fields[2].decay: should be a number, got true"),
    (
        "weather.yaml",
        "{LAKE: 0.01,",
        "{LAKES: 0.01,",
        'fields[2].sources.LAKES: unknown terrain "LAKES"; did you',
    ),
    (
        "weather.yaml",
        "{LAKE: 0.01,",
        "{LAKE: 0.01, deep water: 0,",
        'fields[2].sources: "LAKE" and "deep water"',
    ),
    (
        "weather.yaml",
        "id: toxic_gas",
        "id: toxicgas",
        'fields: every scenario needs a field with the id "toxic_gas"',
    ),
    (
        "weather.yaml",
        "temperature: 0.5",
        "Temperature: 0.5",
        "disturbances[0].field_deltas.Temperature: unknown field",
    ),
    (
        "weather.yaml",
        "disturbances:",
        "disturbance:",
        'disturbance: unknown key; did you mean "disturbances"?',
    ),
    (
        "map.yaml",
        "kind: ellipse",
        "kind: elipse",
        'features[2].shape: unknown kind "elipse"; did you mean "ellipse"?',
    ),
    (
        "map.yaml",
        "radius: 0.12",
        "raduis: 0.12",
        'features[3].shape.raduis: unknown key; did you mean "radius"?',
    ),
    (
        "map.yaml",
        "jitter: forest",
        "jitter: forrest",
        'features[2].shape.jitter: unknown jitter group "forrest"',
    ),
    (
        "map.yaml",
        "jitter: 0.03",
        "jitter: -1",
        "features[6].shape.jitter: should be greater than or equal to 0",
    ),
    ("map.yaml", "slot: TIDAL", "slot: MEADOW", 'terrains: entries [1] and [2] repeat the slot "MEADOW"'),
    ("map.yaml", "id: MARSH", "id: lake", 'terrains: entries [0] and [1] repeat the id "LAKE"'),
    (
        "map.yaml",
        "  - {slot: TIDAL",
        "  # {slot: TIDAL",
        "terrains: every slot needs an entry; add one for TIDAL",
    ),
    ("map.yaml", '"#28608f"', "blue", "terrains[0].color: should be a colour"),
    ("map.yaml", "name: Lake", r'name: "\e[2J"', "terrains[0].name: holds the control character U+001B"),
    (
        "workshop.yaml",
        "wetness: 0.7",
        "wetnes: 0.7",
        'operations[0].effects: unknown state variable "wetnes"; did',
    ),
    ("workshop.yaml", "facility: VAT", "facility: NONE", 'placements[0].facility: "NONE" is the empty slot'),
    (
        "mission.yaml",
        "resource: RESIN",
        "resource: straw",
        "default_recipe.inputs: entries [0] and [1] repeat",
    ),
    (
        "materials.yaml",
        "clay * stone",
        "clay * stones",
        'derived.brick: unknown name "stones"; did you mean "stone"?',
    ),
    ("materials.yaml", "  quality: care\n", "", "properties: add a formula for quality"),
    ("materials.yaml", "  brick:", "  clay:", 'derived.clay: the name "clay" is already taken'),
    ("scenario.yaml", "format_version: 1", "format_version: 2", "format_version: should be 1, got 2"),
    (
        "scenario.yaml",
        "  materials:",
        "  material:",
        'documents.material: unknown role; did you mean "materials"?',
    ),
    ("scenario.yaml", "  fields: weather.yaml\n", "", "documents.fields: is required"),
    ("scenario.yaml", "prompt.md", "../prompt.md", 'agent_prompt: "../prompt.md" leads outside the package'),
    (
        "map.yaml",
        "features:\n",
        "features:\n" + "  - {terrain: 0, shape: {}}\n" * 1024,
        "features: should have at most 1024",
    ),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), MISTAKES, ids=[row[3][:60] for row in MISTAKES])
def test_a_mistake_is_reported_with_file_key_and_cause(edited, name, old, new, message):
    with pytest.raises(ScenarioError) as caught:
        edited((name, old, new))
    assert str(caught.value).startswith(f"{name}: {message}")


def test_an_unknown_scenario_suggests_a_built_in():
    with pytest.raises(ScenarioError, match='did you mean "biofoundry"'):
        load_scenario("biofoundary")


@pytest.mark.parametrize("route", ["parent", "absolute", "link"])
def test_a_package_cannot_read_outside_its_folder(folder, route):
    outside = folder.parent / "outside.md"
    outside.write_text("private")
    (folder / "link.md").symlink_to(outside)
    reference = {"parent": "../outside.md", "absolute": str(outside), "link": "link.md"}[route]
    manifest = folder / "scenario.yaml"
    manifest.write_text(manifest.read_text().replace("prompt.md", reference))
    with pytest.raises(ScenarioError, match=r"agent_prompt: .* leads outside the package"):
        load_scenario(folder)


def test_a_link_inside_the_package_is_hashed_by_its_target_and_travels(folder):
    plain = load_scenario(folder)
    (folder / "prompt.md").rename(folder / "real.md")
    (folder / "prompt.md").symlink_to("real.md")
    linked = load_scenario(folder)
    assert linked.prompt == plain.prompt
    assert linked.hash != plain.hash
    assert pickle.loads(pickle.dumps(linked)).hash == linked.hash


WORDS = st.sampled_from(["LAKE", "noise", "ring", "lake", "NONE", "1/0", "clip(", "value", "..", "", "é\0"])
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 10)
    | st.floats()
    | st.floats(0, 1)
    | WORDS
    | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)
FILES = starter_files("fuzz")


def places(node):
    for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
        yield node, key
        yield from places(node[key])


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(sorted(name for name in FILES if name.endswith(".yaml"))), st.data())
def test_a_damaged_package_works_or_is_refused_cleanly(name, data):
    document = yaml.load(FILES[name], yaml.CSafeLoader)
    slots = list(places(document))
    node, key = slots[data.draw(st.integers(0, len(slots) - 1))]
    if data.draw(st.integers(0, 5)) == 5:
        del node[key]
    else:
        node[key] = data.draw(JUNK)
    text = yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False).encode()
    if data.draw(st.integers(0, 5)) == 5:
        cut = data.draw(st.integers(0, len(text)))
        text = text[:cut] + data.draw(st.binary(max_size=3)) + text[cut + 1 :]
    with contextlib.suppress(ScenarioError):
        layout = generate_world(scenario_from_files({**FILES, name: text}), 24, 20, 0)
        assert (abs(layout.fields) <= 1e6).all()
        assert ((layout.mass >= 0) & (layout.mass <= layout.capacity)).all()
