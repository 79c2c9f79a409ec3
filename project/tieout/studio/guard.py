"""Keeps other sites from driving the studio, and text from running in it."""

from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# A form cannot send it, and another site's script would need a consent that is never given.
OWN_HEADER = "X-Tieout"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded(app: ASGIApp, names: Sequence[str]) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The built files keep their names from one release to the next.
                keeping = "no-store" if scope["path"].startswith("/api/") else "no-cache"
                MutableHeaders(scope=message).update({**HEADERS, "Cache-Control": keeping})
            await send(message)

        reason = _refusal(scope, names) if scope["type"] == "http" else None
        await (PlainTextResponse(reason, 403) if reason else app)(scope, receive, send_with_headers)

    return guard


def _refusal(scope: Scope, names: Sequence[str]) -> str | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    if not {host, host.rpartition(":")[0]} & {name.lower() for name in names}:
        return "The studio is not served under this name. Start it with --allow-host NAME."
    if not scope["path"].startswith("/api/"):
        return None  # a link from elsewhere may open a page, which changes nothing
    foreign = (
        headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}")
        or headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        or (scope["method"] != "GET" and OWN_HEADER not in headers)
    )
    return "Only the studio's own pages may call it." if foreign else None
