"""The JSON Schema and shell completion."""

import json
import os
import shutil
import sysconfig
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from tests.formats.reading import make_card_file, read_source

ROOT = Path(__file__).parents[2]


@pytest.fixture
def schema(project):
    return json.loads(project.run("schema").stdout)


def test_the_schema_is_valid_and_rejects_unknown_keys(schema):
    Draft7Validator.check_schema(schema)
    is_valid = Draft7Validator(schema).is_valid
    assert is_valid([{"front": "a", "plot": {"curve": "x"}, "ignore": {"wrong-value": "why"}}])
    assert not is_valid([{"plot": {"curvs": "x"}}])
    assert not is_valid([{"ignore": {"bad-yaml": "why"}}])
    assert not is_valid({"dek": "a"})


def test_the_shipped_cards_fit_the_schema(schema):
    for path in [ROOT / "flashgen/api/starter.yaml", *ROOT.glob("cards/**/*.yaml")]:
        Draft7Validator(schema).validate(yaml.safe_load(path.read_bytes()))


@pytest.mark.parametrize("key", ["id", "extra", "tags", "given", "verify", "reverse", "Extra", "x"])
def test_the_schema_and_the_loader_agree_on_shapes(schema, key):
    for value in ["", "a", "no", "[a, b]", "[[a]]", "{a: b}"][: 3 if key == "Extra" else None]:
        source = make_card_file(f"a\n  {key}: {value}")
        assert Draft7Validator(schema).is_valid(yaml.safe_load(source)) == (
            not read_source(source)[1]
        )


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash and a pty")
def test_completion_in_bash(project, monkeypatch):
    import pexpect

    project.write("- {question: a, answer: b}", "cards/week-1.yaml")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("HISTFILE", os.devnull)
    bash = pexpect.spawn("bash --norc --noprofile", encoding="utf-8", dimensions=(24, 200))
    bash.sendline('echo "version $((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))"')
    bash.expect(r"version (\d+)\s")
    if int(bash.match[1]) < 404:
        pytest.skip("click needs bash 4.4")
    bash.sendline('eval "$(_FLASHGEN_COMPLETE=bash_source flashgen)"; echo $((6 * 7))!')
    bash.expect_exact("42!")
    for typed, completed in [
        ("flashgen che\t", "ck "),
        ("--output-f\t", "ormat "),
        ("js\t", "on "),
        ("cards/we\t", "ek-1.yaml"),
        ("\n", '"cards": 1'),
    ]:
        bash.send(typed)
        bash.expect_exact(completed)
    bash.close()
