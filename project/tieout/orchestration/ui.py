"""Dagster's UI and daemon, on a workspace."""

import os
import socket
import subprocess
import sys

from tieout.domain.errors import BadInput
from tieout.orchestration.instance import dagster_environment, open_instance
from tieout.settings import Settings

HOST = "127.0.0.1"
# A shell's `&` ignores SIGINT. Dagster would inherit that, and then ignore SIGTERM too.
DAGSTER = """\
import runpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("dagster", run_name="__main__")
"""


def start_ui(settings: Settings, port: int) -> "subprocess.Popen[bytes]":
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError):
        raise BadInput(
            f"Port {port} is in use or not allowed. Choose another with --port."
        ) from None
    open_instance(settings).dispose()
    command = ["dev", "-m", "tieout.definitions", "--host", HOST, "--port", str(port)]
    return subprocess.Popen(
        [sys.executable, "-W", "ignore", "-c", DAGSTER, *command, "--log-level", "warning"],
        cwd=settings.home / "dagster",
        env=os.environ | dagster_environment(settings),
    )
