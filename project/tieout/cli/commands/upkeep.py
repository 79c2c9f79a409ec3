"""Commands that look after a workspace."""

from typing import Annotated

import typer
from typer import Option

import tieout
from tieout.cli import options as o
from tieout.cli.app import app
from tieout.cli.terminal import print_json


@app.command()
def doctor(
    thorough: Annotated[
        bool, Option("--thorough", help="Also read every blob and result.")
    ] = False,
    mend: Annotated[
        bool, Option("--mend", help="First have lost or damaged filings fetched again on next use.")
    ] = False,
    home: o.Home = None,
    as_json: o.Json = False,
) -> None:
    """Check the settings, the servers and the store."""
    from tieout.cli.upkeep import show_diagnosis

    if mend:
        tieout.Workspace(home).mend()
    found = tieout.Workspace.doctor_at(home, thorough=thorough)
    print_json(found) if as_json else show_diagnosis(found)
    raise typer.Exit(found.status == "problem")


@app.command()
def disk(home: o.Home = None, as_json: o.Json = False) -> None:
    """Show what takes up the room, and how much pruning would free."""
    from tieout.cli.upkeep import show_disk

    found = tieout.Workspace(home).disk()
    print_json(found) if as_json else show_disk(found)


@app.command()
def prune(
    yes: Annotated[bool, Option("--yes", help="Remove it. By default it is only shown.")] = False,
    older_than: Annotated[
        str | None,
        Option(help="Also runs and their exports older than this: 90d, 12w, 1y.", metavar="AGE"),
    ] = None,
    home: o.Home = None,
    as_json: o.Json = False,
) -> None:
    """Free the room of outdated results and debris. Never of what was paid for."""
    from tieout.cli.upkeep import show_pruning

    found = tieout.Workspace(home).prune(remove=yes, older_than=older_than)
    print_json(found) if as_json else show_pruning(found)
