import json
import sys
from contextlib import chdir
from textwrap import dedent
from typing import ClassVar

import pytest
from jsonschema import validate

import parsewright
from parsewright import (
    BaseOutputParser,
    OutputParserException,
    PluginError,
    SpecError,
)
from parsewright.testing import ParserContract
from processes import PACKAGES, cli, install, python

SHOUT = """
from parsewright import BaseOutputParser, hookimpl

class Shout(BaseOutputParser[str]):
    _type = "shout"

    def parse(self, text):
        return text.upper()

@hookimpl
def parsewright_parsers():
    return [Shout]
"""


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    with chdir(folder):
        assert cli("new-plugin", "key-value").exit_code == 0
    return folder / "parsewright-key-value"


@pytest.fixture(scope="module")
def site(tmp_path_factory, generated):
    return install(tmp_path_factory.mktemp("site"), *PACKAGES, generated)


def run_script(source, site, **options):
    done = python("-c", dedent(source), site=site, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_generated_and_example_packages_pass_their_tests(site, generated):
    for package in (generated, *PACKAGES):
        done = python("-B", "-m", "pytest", "-p", "no:cacheprovider", site=site, cwd=package)
        assert done.returncode == 0, done.stdout


def test_an_installed_type_is_listed_and_parses(site):
    listing = python("-m", "parsewright", "types", site=site).stdout
    assert ["key-value", "parsewright-key-value"] in [r.split()[:2] for r in listing.splitlines()]
    done = python("-m", "parsewright", "parse", "key-value", site=site, input="a = 1")
    assert json.loads(done.stdout) == {"a": "1"}


def test_the_tutorial_parser_loads_from_yaml_and_gets_fixed(site, tmp_path):
    (tmp_path / "table.yaml").write_text("_type: markdown-table\ncolumns: [city]\n")
    script = """
        import json
        from parsewright import OutputFixingParser, load, load_file

        def llm(prompt):
            assert "| city |" in prompt and "It is Lyon." in prompt
            return "| city |\\n|---|\\n| Lyon |"

        fixing = OutputFixingParser.from_llm(llm, load_file("table.yaml"))
        print(json.dumps([p.parse("It is Lyon.") for p in (fixing, load(fixing.dict(), llm=llm))]))
    """
    assert run_script(script, site, cwd=tmp_path) == [[{"city": "Lyon"}]] * 2


def test_only_the_plugin_asked_for_is_imported(site):
    script = """
        import json, sys, parsewright

        parsewright.parser_types()
        parsewright.load({"_type": "markdown-table"})
        print(json.dumps([m for m in sys.modules if m.startswith(("parsewright_", "click"))]))
    """
    assert run_script(script, site) == ["parsewright_markdown_table"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import absent_dependency", "absent_dependency"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (SHOUT.replace("@hookimpl", ""), "@hookimpl"),
        (SHOUT.replace("[Shout]", "[dict]"), "not a subclass"),
        (SHOUT.replace("[Shout]", "1 / 0"), "division by zero"),
        (SHOUT.replace('"shout"', '"yell"'), "must be the parser's _type"),
        (SHOUT.replace('_type = "shout"', ""), "needs a _type"),
        (SHOUT.replace("def parse(", "def prase("), "parse"),
    ],
)
def test_a_broken_plugin_is_named_and_stops_no_other(add_package, source, cause):
    add_package("acme", "shout", source)
    with pytest.raises(PluginError, match=f"acme.*{cause}"):
        parsewright.load({"_type": "shout"})
    assert cli("parse", "shout", stdin="a").exit_code == 2
    assert cli("parse", "boolean", stdin="yes").stdout == "true\n"
    for command in ("types", "schema"):
        result = cli(command)
        assert result.exit_code == 0
        assert "acme" in result.stderr
        assert "boolean" in result.stdout


def test_a_clash_names_both_packages_and_register_settles_it(add_package):
    add_package("acme", "shout", SHOUT)
    add_package("rival", "shout", SHOUT.replace("upper", "title"))
    with pytest.raises(PluginError, match=r"uninstall one.*register") as caught:
        parsewright.load({"_type": "shout"})
    assert "acme" in str(caught.value)
    assert "rival" in str(caught.value)
    assert not {"acme", "rival"} & sys.modules.keys()
    parsewright.register(__import__("rival"))
    assert parsewright.load({"_type": "shout"}).parse("hey") == "Hey"


def test_a_package_cannot_quietly_replace_a_built_in(add_package):
    add_package("acme", "boolean", SHOUT.replace("shout", "boolean"))
    with pytest.raises(PluginError, match="both claim"):
        parsewright.parser_class("boolean")


def test_a_plugins_bug_costs_a_message_or_one_line(add_package):
    add_package("acme", "shout", SHOUT.replace("text.upper()", "text[3]"))
    result = cli("parse", "shout", stdin="a")
    assert (result.exit_code, "IndexError" in result.stderr) == (2, True)
    result = cli("batch", "shout", "-", "--field", "0", stdin='["a"]\n["abcd"]')
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["error"]["type"], second["value"]) == ("IndexError", "d")


LANGCHAIN_STYLE = """
class Verdict(BaseOutputParser[bool]):
    true_val: str = "GUILTY"

    def parse(self, text: str) -> bool:
        if not text.strip():
            raise OutputParserException("empty", llm_output=text)
        return text.strip().upper() == self.true_val

    def get_format_instructions(self) -> str:
        return f"Say {self.true_val} or not."

    @property
    def _type(self) -> str:
        return "verdict"
"""


def test_a_langchain_subclass_needs_only_its_import_changed():
    parsers = []
    for imports in (
        "from langchain_core.output_parsers import BaseOutputParser\n"
        "from langchain_core.exceptions import OutputParserException",
        "from parsewright import BaseOutputParser, OutputParserException",
    ):
        namespace = {"__name__": __name__}
        exec(imports + LANGCHAIN_STYLE, namespace)
        parsers.append(namespace["Verdict"](true_val="AYE"))
    theirs, ours = parsers
    parsewright.register(type(ours))
    loaded = parsewright.load(theirs.asdict() if hasattr(theirs, "asdict") else theirs.dict())
    assert loaded == ours
    assert loaded.parse(" aye ") is theirs.parse(" aye ") is True
    assert loaded.get_format_instructions() == theirs.get_format_instructions()
    assert list(loaded.parse_stream(["a", "ye"])) == [True]


class Split(BaseOutputParser[list[str]]):
    _type: ClassVar[str] = "split"
    _aliases: ClassVar[tuple[str, ...]] = ("splitter",)
    _version: ClassVar[int] = 3

    separators: list[str]

    def parse(self, text):
        for separator in self.separators:
            if separator in text:
                return text.split(separator)
        raise OutputParserException("no separator")

    @classmethod
    def migrate(cls, options, version):
        if version == 1:
            return {"separator": options.pop("sep"), **options}
        return {"separators": [options.pop("separator")], **options}


@pytest.mark.parametrize(
    "spec",
    [
        {"_type": "splitter", "sep": ";"},
        {"_type": "split", "_version": 2, "separator": ";"},
        {"_type": "split", "_version": 3, "separators": [";"]},
    ],
)
def test_a_third_partys_old_specs_migrate(spec):
    parsewright.register(Split)
    assert parsewright.load(spec).dict() == Split(separators=[";"]).dict()
    assert parsewright.load(spec).dict()["_version"] == 3
    validate(spec, json.loads(cli("schema").stdout))


@pytest.mark.parametrize(("version", "reason"), [(4, "upgrade its package"), (1, "cannot migrate")])
def test_a_spec_that_cannot_migrate_is_refused(version, reason):
    parsewright.register(Split)
    with pytest.raises(SpecError, match=reason):
        parsewright.load({"_type": "split", "_version": version})


def test_two_registered_classes_cannot_share_a_type():
    class Rival(Split):
        _type = "split"

    parsewright.register(Split)
    with pytest.raises(PluginError, match=r"Split and .*Rival"):
        parsewright.register(Rival)


def test_the_schema_covers_a_parser_that_holds_its_own_kind():
    @parsewright.register
    class Chain(Split):
        _type = "chain"
        _version = 1
        otherwise: Chain | None = None

    parser = Chain(separators=[";"], otherwise=Chain(separators=[","]))
    validate(parser.dict(), json.loads(cli("schema").stdout))
    assert "spec | null" in cli("types", "chain").stdout


class Careless(BaseOutputParser[int]):
    _type: ClassVar[str] = "careless"

    base: int = 10

    def parse(self, text):
        return int(text, self.base)

    def spec_options(self):
        return {}

    def parse_stream(self, chunks):
        return (self.parse(chunk) for chunk in chunks)


@pytest.mark.parametrize(
    "test",
    [
        "test_examples_give_their_values",
        "test_bad_replies_raise",
        "test_no_other_error_escapes",
        "test_spec_round_trip",
        "test_streaming_agrees_with_parse",
        "test_type_selects_the_class",
    ],
)
def test_the_contract_catches_a_careless_parser(test):
    class Contract(ParserContract):
        parser = parsewright.register(Careless)(base=16)
        examples = (("10", 10),)
        bad_replies = ("1_0",)

    with pytest.raises(AssertionError):
        getattr(Contract(), test)()


@pytest.mark.parametrize("name", ["../up", "Two Words", "9lives", "a\n", "json", "kit", "kept"])
def test_new_plugin_refuses_a_bad_or_taken_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parsewright-kept").mkdir()
    assert cli("new-plugin", name).exit_code == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["parsewright-kept"]
