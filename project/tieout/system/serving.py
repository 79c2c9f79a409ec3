"""Serving over HTTP, for the MCP server and the studio: where, and who may connect."""

import base64
import hmac
import ipaddress
import os
import socket
from collections.abc import Sequence
from contextlib import suppress

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from tieout.domain.errors import BadInput

SHORTEST_TOKEN = 16
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
HOW_TO_SIGN_IN = {
    "Bearer": "Send the header Authorization: Bearer, with the server's token.",
    "Basic": "Reload, and sign in with any name and the server's token as the password.",
}


def read_token(host: str, variable: str) -> str | None:
    token = os.environ.get(variable)
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = host == "localhost"
    if (token or not is_loopback) and len(token or "") < SHORTEST_TOKEN:
        raise BadInput(
            f"Set {variable} to a secret of at least {SHORTEST_TOKEN} characters. Only a server on "
            "loopback can go without one."
        )
    return token


class Listener:
    """An open port. `names` are those by which clients may call it, besides `host` and loopback."""

    def __init__(self, host: str, port: int, token_variable: str, names: Sequence[str]) -> None:
        self._token = read_token(host, token_variable)
        family, own = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
        try:
            self._socket = socket.create_server((host, port), family=family, backlog=1024)
        except OSError as error:
            raise BadInput(
                f"{own}:{port} cannot be served: {error.strerror}. Give another --port or --host."
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._socket.getsockname()[1]
        self.names = (own, *LOOPBACK_NAMES, *names)
        self.url = f"http://{own}:{self.port}"

    def serve(self, app: ASGIApp, scheme: str) -> None:
        """`scheme` is how a caller is asked for the token: Bearer, or Basic for a browser."""
        config = uvicorn.Config(
            _needing(self._token, scheme, app) if self._token else app,
            log_level="warning",
            ws="none",
            timeout_keep_alive=75,  # longer than clients keep a connection
            timeout_graceful_shutdown=2,
        )
        uvicorn.Server(config).run([self._socket])


def _needing(token: str, scheme: str, app: ASGIApp) -> ASGIApp:
    challenge = {"WWW-Authenticate": f'{scheme} realm="Tieout"'}
    refusal = PlainTextResponse(HOW_TO_SIGN_IN[scheme], 401, challenge)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        known = scope["type"] == "lifespan" or hmac.compare_digest(
            _given(Headers(scope=scope), scheme), token.encode()
        )
        await (app if known else refusal)(scope, receive, send)

    return guarded


def _given(headers: Headers, scheme: str) -> bytes:
    used, _, value = headers.get("authorization", "").partition(" ")
    if used.lower() == "bearer":
        return value.encode()
    if used.lower() == scheme.lower():
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return b""
