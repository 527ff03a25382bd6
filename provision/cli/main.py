"""The `provision` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import contextlib
import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from provision import __version__
from provision.cli.apply import apply
from provision.cli.bench import bench
from provision.cli.bundle import bundle
from provision.cli.execute import execute
from provision.cli.explain import explain
from provision.cli.hosts import hosts
from provision.cli.init import init
from provision.cli.logs import logs
from provision.cli.plan import plan
from provision.cli.reboot import reboot
from provision.cli.recipes import recipes
from provision.cli.remove import remove
from provision.cli.report import report
from provision.cli.verify import verify
from provision.model.errors import InputError, Problem, ProvisionError
from provision.model.text import printable

app = typer.Typer(
    help="Take servers with AI accelerators from bare to a proven ResNet50 train, over SSH.",
    epilog="Start with `provision init`, then `provision apply inventories/local.yml`.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (apply, plan, verify, hosts, init, recipes, logs, explain, reboot, remove, bundle, bench, report):
    app.command()(command)
app.command("exec")(execute)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"provision {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # If it can, paramiko imports invoke, which is slow, for an ssh config reader that we do not use.
    sys.modules.setdefault("invoke", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="provision")
    except ProvisionError as error:
        _print_error(error)
        sys.exit(error.exit_code)
    except OSError as error:
        with contextlib.suppress(OSError):
            _print_error(ProvisionError(f"{error.filename or 'cannot write the output'}: {error.strerror}"))
        os._exit(1)  # exiting normally would try to flush that output again
    finally:
        gc.freeze()  # or the interpreter searches every object for cycles as it exits


def _print_error(error: ProvisionError) -> None:
    problems = error.problems if isinstance(error, InputError) else (Problem("", error.message, error.hint),)
    for problem in problems:
        print(printable(f"error: {problem}" + f"\n  hint: {problem.hint}" * bool(problem.hint)), file=sys.stderr)
    own_arguments = sys.argv[: sys.argv.index("--")] if "--" in sys.argv else sys.argv
    if "--json" in own_arguments:
        from provision.report.document import error_document, print_json

        print_json(error_document(error))
