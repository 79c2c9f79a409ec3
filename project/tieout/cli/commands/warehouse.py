"""Commands for the warehouse."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import tieout
from tieout.cli import options as o
from tieout.cli.app import app
from tieout.cli.terminal import note, print_json, say, table
from tieout.domain.errors import BadInput


@app.command(context_settings={"ignore_unknown_options": True})  # a query may start with --
def sql(
    query: Annotated[
        str | None, Argument(metavar="QUERY", help="DuckDB's SQL, or - to read it from stdin.")
    ] = None,
    tables: Annotated[bool, Option("--tables", help="List the tables.")] = False,
    columns: Annotated[str | None, Option(metavar="TABLE", help="List its columns.")] = None,
    refresh: Annotated[bool, Option(help="First catch up with the store.")] = True,
    csv: Annotated[bool, Option("--csv", help="Print CSV.", rich_help_panel=o.OUTPUT)] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Save as CSV.", rich_help_panel=o.OUTPUT)
    ] = None,
    as_json: o.Json = False,
    home: o.Home = None,
) -> None:
    """Query the panel, scores, evidence, answers, KPIs and model spend. Read-only."""
    from tieout.cli.queries import print_csv, show_rows
    from tieout.system.text import decode

    if (query is not None) + tables + (columns is not None) > 1 or (csv and as_json):
        raise BadInput("Give one of a query, --tables and --columns, and one of --csv and --json.")
    if out and (out.suffix.lower() != ".csv" or out.is_dir()):
        raise BadInput(f"--out writes CSV, so name a file that ends in .csv, not {out}.")
    workspace = tieout.Workspace(home)
    if query is not None:
        text = decode(sys.stdin.buffer.read()) if query == "-" else query
        result = workspace.sql(text, refresh=refresh)
    elif columns is not None:
        result = workspace.columns(columns, refresh=refresh)
    else:
        result = workspace.tables(refresh=refresh)
    if out:
        result.to_csv(out)
        note(f"Wrote {len(result.rows):,} rows to {out}.")
    if as_json:
        print_json(result)
    elif csv:
        print_csv(result)
    elif not out:
        show_rows(result)
    if result.stale:
        when = f"{result.built_at:%Y-%m-%d %H:%M:%S} UTC"
        note(f"This is stale: it is the store as of {when}. {result.stale_reason}", "yellow")
    raise typer.Exit(result.stale and refresh)


@app.command()
def warehouse(
    rebuild: Annotated[bool, Option("--rebuild", help="Make it again from the store.")] = False,
    as_json: o.Json = False,
    home: o.Home = None,
) -> None:
    """Refresh and audit the DuckDB file that notebooks and BI tools open."""
    report = tieout.Workspace(home).warehouse(rebuild=rebuild)
    if as_json:
        print_json(report)
    else:
        table(["Table", "Rows"], [[name, f"{n:,}"] for name, n in report.rows.items()], range(1, 2))
        for audit in report.failed:
            say(f"{audit.name} fails on {audit.failing_rows:,} rows. {audit.description}", "red")
        say(f"{len(report.audits) - len(report.failed)} of {len(report.audits)} audits pass.")
        say(f"{report.path} has the store as of {report.built_at:%Y-%m-%d %H:%M:%S} UTC.")
    raise typer.Exit(bool(report.failed))
