"""`parsewright parse` and `parsewright instructions`."""

import json
from typing import Literal, TextIO

import click

from parsewright.cli.explain import Listing
from parsewright.cli.specs import load_parser
from parsewright.cli.terminal import Status, fail, note, show
from parsewright.cli.values import to_json
from parsewright.errors import OutputParserException
from parsewright.limits import MAX_REPLY_LENGTH


@click.command()
@click.argument("spec")
@click.argument("file", type=click.File(encoding="utf-8-sig"), default="-")
@click.option("--explain", is_flag=True, help="Show each mend, or the fault, against the reply.")
def parse(spec: str, file: TextIO, explain: bool) -> None:
    """Print the value in a reply as JSON.

    The reply is read from FILE, or from standard input.
    """
    parser = load_parser(spec)
    reply = _read_reply(file)
    try:
        explanation = parser.explain(reply) if explain else None
        output = to_json(explanation.value if explanation else parser(reply), indent=2)
    except OutputParserException as error:
        message = str(error)
        if explain and error.offset is not None and error.llm_output is not None:
            message += "\n" + Listing(error.llm_output).point_at(error.offset)
        fail(message, Status.BAD_REPLY)
    except Exception as error:
        fail(f"{type(parser).__name__} has a fault: it raised {error!r}")
    if explanation:
        note(Listing(reply).describe(explanation))
    show(output)


@click.command()
@click.argument("spec")
@click.option("--provider", help="Print this provider's request options instead, as JSON.")
@click.option("--mode", type=click.Choice(["schema", "tool"]), default="schema", show_default=True)
def instructions(spec: str, provider: str | None, mode: Literal["schema", "tool"]) -> None:
    """Print the format instructions for a prompt."""
    parser = load_parser(spec)
    try:
        if provider is None:
            show(parser.get_format_instructions())
        else:
            show(json.dumps(parser.request_options(provider, mode), indent=2, ensure_ascii=False))
    except (NotImplementedError, ValueError) as error:
        fail(str(error))


def _read_reply(file: TextIO) -> str:
    try:
        # One character more is enough for the parser to refuse an endless input.
        return file.read(MAX_REPLY_LENGTH + 1)
    except UnicodeDecodeError:
        fail(f"{file.name}: the reply is not UTF-8 text; save it as UTF-8")
