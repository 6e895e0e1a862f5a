"""The `parsewright` command. It knows no format, and the library never imports it."""

import sys
from contextlib import suppress
from typing import Any

import click

from parsewright.cli.batch import batch
from parsewright.cli.catalog import types
from parsewright.cli.parse import instructions, parse
from parsewright.cli.scaffold import new_plugin
from parsewright.cli.schema import schema
from parsewright.cli.specs import check
from parsewright.cli.terminal import Status, fail
from parsewright.errors import PluginError, SpecError


class _Commands(click.Group):
    """Turns each failure that is not a bug into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (SpecError, PluginError) as error:
            fail(str(error))
        except KeyboardInterrupt:
            fail("interrupted", Status.INTERRUPTED)
        except OSError as error:
            _drop_unwritable_output()
            if isinstance(error, BrokenPipeError):
                sys.exit(Status.PIPE_CLOSED)
            fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))


def _drop_unwritable_output() -> None:
    """Keep Python from trying it again, and complaining, as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()


@click.group(
    cls=_Commands,
    commands=[parse, batch, instructions, types, check, schema, new_plugin],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="parsewright")
def main() -> None:
    """Turn a language model's reply into a typed value.

    A SPEC is a JSON, YAML or TOML file, or the name of a type. The exit status is 0 for
    success, 1 for a bad reply, and 2 for a bad spec or call.
    """
