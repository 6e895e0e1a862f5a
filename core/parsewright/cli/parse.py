"""`parsewright parse` and `parsewright instructions`."""

from typing import TextIO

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
def instructions(spec: str) -> None:
    """Print the format instructions for a prompt."""
    parser = load_parser(spec)
    try:
        show(parser.get_format_instructions())
    except NotImplementedError:
        fail(f"{type(parser).__name__} has no format instructions")


def _read_reply(file: TextIO) -> str:
    try:
        # One character more is enough for the parser to refuse an endless input.
        return file.read(MAX_REPLY_LENGTH + 1)
    except UnicodeDecodeError:
        fail(f"{file.name}: the reply is not UTF-8 text; save it as UTF-8")
