"""Turns the typed functions of `routes/` into HTTP endpoints.

A call is a POST of its arguments as JSON. One that takes `upload: bytes` has the file as its body
and its arguments in `?args=`, and so has a GET of one that returns a `Download`.
"""

import inspect
import logging
import mimetypes
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, get_type_hints
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tieout.api.workspace import Workspace
from tieout.domain.errors import BadInput, TieoutError
from tieout.studio import routes

LARGEST_CALL = 2_000_000  # bytes
LARGEST_UPLOAD = 100_000_000
# Any other file could hold a script, so it is saved and never shown.
SHOWN = ("image/png", "application/pdf")


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes

    def response(self) -> Response:
        kind = mimetypes.guess_type(self.name)[0]
        place, kind = ("inline", kind) if kind in SHOWN else ("attachment", None)
        disposition = f"{place}; filename*=UTF-8''{quote(self.name, safe='')}"
        headers = {"Content-Disposition": disposition}
        return Response(self.data, headers=headers, media_type=kind or "application/octet-stream")


class Call:
    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self._function = name, function
        self._hints = get_type_hints(function, include_extras=True)
        self.takes_upload = "upload" in self._hints
        self.is_download = self._hints["return"] is Download

    @cached_property
    def arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self._function).parameters.values()
        fields: dict[str, Any] = {
            one.name: (self._hints[one.name], ... if one.default is one.empty else one.default)
            for one in parameters
            if one.name != "upload"
        }
        title = f"{self.name.title().replace('.', '').replace('_', '')}Args"
        return create_model(title, __config__=ConfigDict(extra="forbid"), **fields)

    @cached_property
    def result(self) -> TypeAdapter[Any]:
        returned: Any = self._hints["return"]
        return TypeAdapter(str if self.is_download else returned)

    async def answer(self, request: Request) -> Response:
        try:
            body = await _body(request, LARGEST_UPLOAD if self.takes_upload else LARGEST_CALL)
            return await run_in_threadpool(self._answer, request, body)
        except TieoutError as error:
            return JSONResponse({"error": str(error)}, 400)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.name)
            said = f"Tieout met a fault of its own ({type(error).__name__}). Its terminal has more."
            return JSONResponse({"error": said}, 500)

    def _answer(self, request: Request, body: bytes) -> Response:
        in_query = self.takes_upload or self.is_download
        given = request.query_params.get("args") if in_query else body
        try:
            arguments = dict(self.arguments.model_validate_json(given or "{}"))
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "The request"
            raise BadInput(f"{where}: {first['msg']}.") from None
        if self.takes_upload:
            arguments["upload"] = body
        workspace: Workspace = request.app.state.workspace
        result = self._function(workspace, **arguments)
        if isinstance(result, Download):
            return result.response()
        return Response(self.result.dump_json(result, by_alias=True), media_type="application/json")


def all_calls() -> list[Call]:
    calls = []
    for found in pkgutil.iter_modules(routes.__path__):
        module = import_module(f"{routes.__name__}.{found.name}")
        calls += [
            Call(f"{found.name}.{name}", function)
            for name, function in inspect.getmembers(module, inspect.isfunction)
            if function.__module__ == module.__name__ and not name.startswith("_")
        ]
    return calls


async def _body(request: Request, largest: int) -> bytes:
    refusal = BadInput(f"That is over the limit of {largest // 10**6} MB. Send something smaller.")
    if int(request.headers.get("content-length", 0)) > largest:
        raise refusal
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise refusal
    return bytes(body)
