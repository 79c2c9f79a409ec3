"""The commands that serve Tieout to people and to agents."""

import gc
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

import tieout
from tieout.cli import options as o
from tieout.cli.app import app

Port = Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")]
Names = Annotated[list[str] | None, Option(help="A name by which other machines call this one.")]


@app.command()
def studio(
    port: Port = 3030,
    host: Annotated[str, Option(help="Any but loopback needs TIEOUT_STUDIO_TOKEN.")] = "127.0.0.1",
    allow_host: Names = None,
    home: o.Home = None,
) -> None:
    """Open the studio: click any number to see where it came from, and draw workflows."""
    from tieout.studio.app import TOKEN, make_app
    from tieout.system.serving import Listener

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the workers are closed
    listener = Listener(host, port, TOKEN, allow_host or ())
    served = make_app(tieout.Workspace(home), listener.names)
    gc.freeze()  # or a click may wait while all that was imported is looked over
    _announce(listener.url)
    listener.serve(served, "Basic")


@app.command()
def mcp(
    port: Port = 3333,
    host: Annotated[str, Option(help="Any but loopback needs TIEOUT_MCP_TOKEN.")] = "127.0.0.1",
    stdio: Annotated[bool, Option("--stdio", help="Serve on stdin and stdout.")] = False,
    allow_approve: Annotated[
        bool, Option("--allow-approve", help="Let the agent approve KPIs and tag files lp-safe.")
    ] = False,
    allow_dir: Annotated[
        list[Path] | None, Option(help="A folder that the agent may ingest from, besides inbox/.")
    ] = None,
    allow_host: Names = None,
    home: o.Home = None,
) -> None:
    """Serve Tieout to Claude, Cursor and other agents, over MCP."""
    from tieout.mcp.desk import Desk
    from tieout.mcp.server import Server
    from tieout.mcp.serving import TOKEN, serve_http
    from tieout.system.serving import Listener

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the workers are closed
    workspace = tieout.Workspace(home)
    with closing(Desk(workspace, allow_approve, allow_dir or ())) as desk:
        workspace.deals()  # makes the workspace before calls come in together
        if stdio:
            Server(desk).run("stdio")
        else:
            server, listener = Server(desk), Listener(host, port, TOKEN, allow_host or ())
            _announce(f"{listener.url}/mcp")
            serve_http(server, listener)


def _announce(url: str) -> None:
    print(f"Serving at {url}", file=sys.stderr, flush=True)
