from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from swarmworld_env.documents import MAX_BYTES, parse_yaml, read_yaml, validate
from swarmworld_env.errors import InputError

ALIAS_BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 25))
ALIAS_TOWER = "a0: &a0 [1]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 50))


def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_bytes("\ufeffname: Zoë\r\nnote: |\r\n  one\r\n  two\r\n".encode())
    assert read_yaml(path) == {"name": "Zoë", "note": "one\ntwo\n"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", 0.001),
        ("2.5E2", 250.0),
        ("-.5", -0.5),
        ("'1e-3'", "1e-3"),
        ("1:30", "1:30"),
        ("2026-01-31", "2026-01-31"),
    ],
)
def test_scalars_mean_what_they_look_like(text, value):
    assert parse_yaml(f"key: {text}".encode(), "f") == {"key": value}


def test_a_merged_key_may_be_overridden():
    assert parse_yaml(b"a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", "f")["b"] == {"x": 1, "y": 3}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        pytest.param(data, message, id=message)
        for data, message in [
            (b"a: 1\nb: {c: 1,\n    c: 2}", 'line 3, column 5: repeated key "c"'),
            (b"a: " + b"[" * 40 + b"]" * 40, "nested deeper"),
            (b"a: " + b"[" * 200_000, "nest"),  # some builds of libyaml refuse this first, in their own words
            (ALIAS_TOWER.encode(), "limit of 32 levels"),
            (ALIAS_BOMB.encode(), "with aliases expanded"),
            (b"a: &a [*a]", "no finished anchor"),
            (b"a: !!python/name:len ''", "tags"),
            (b"[1]: 2", "plain text"),
            (b"a: 1\nb: Zo\xeb", "line 2: not UTF-8"),
            (b"a: [1", "line 2"),
            ("é:\r\n\tb: 1".encode(), "line 2, column 1: indent with spaces"),
            ("a: 1\nb:\xa0x\nc: 2".encode(), "line 2 has a no-break space"),
            ("b:\xa0x\nc: 2".encode(), "line 1 has a no-break space"),
            (b"a: \x00", "not valid YAML"),
            (b"- 1", "key: value"),
            (b"", "holds nothing"),
            (b"#" * (MAX_BYTES + 1), "larger than the limit"),
        ]
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, data, message):
    path = tmp_path / "bad.yaml"
    path.write_bytes(data)
    with pytest.raises(InputError, match=rf"bad\.yaml: .*{message}"):
        read_yaml(path)


class Wait(BaseModel, extra="forbid"):
    verb: Literal["wait"]


class Say(BaseModel, extra="forbid"):
    verb: Literal["text"]
    text: str


class Script(BaseModel, extra="forbid"):
    plan: list[Annotated[Wait | Say, Field(discriminator="verb")]] = []
    either: str | Wait | Say | None = None
    count: int | list[int] = 0
    mode: Literal["staggered", "aligned"] = "aligned"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"plan": [{"verb": "text", "txt": "a"}]}, 'plan[0].txt: unknown key; did you mean "text"?'),
        ({"plan": [{"verb": "text"}]}, "plan[0].text: is required"),
        ({"plan": [{"verb": "wiat"}]}, 'plan[0]: unknown verb "wiat"; did you mean "wait"?'),
        ({"plan": [{}]}, 'plan[0]: needs the key "verb"'),
        ({"either": {"verb": "text", "text": 3}}, "either.text: should be a valid string, got 3"),
        ({"count": [1, None]}, "count[1]: should be a valid integer, got nothing"),
        (
            {"mode": "alined"},
            "mode: should be 'staggered' or 'aligned', got \"alined\"; did you mean \"aligned\"?",
        ),
    ],
)
def test_an_error_gives_the_path_as_the_user_wrote_it(data, message):
    with pytest.raises(InputError) as caught:
        validate(Script, data, "run.yaml")
    assert str(caught.value) == f"run.yaml: {message}"


@pytest.mark.parametrize("key", ["mode", "plan", "\x1b[2J" * 1000], ids=["choice", "list", "unknown"])
def test_an_error_echoes_little_and_nothing_unprintable(key):
    for value in ("\x1b[2J" * 1000, [10**5000], 10**5000, [{"verb": "\x9b" * 1000}]):
        with pytest.raises(InputError) as caught:
            validate(Script, {key: value}, "run.yaml")
        assert len(str(caught.value)) < 200
        assert str(caught.value).isprintable()
