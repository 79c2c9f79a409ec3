"""Serving MCP over HTTP."""

from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecuritySettings

from tieout.system.serving import Listener

TOKEN = "TIEOUT_MCP_TOKEN"


def serve_http(server: MCPServer, listener: Listener) -> None:
    security = TransportSecuritySettings(
        allowed_hosts=[form for name in listener.names for form in (name, f"{name}:*")],
        allowed_origins=[f"http://{name}:{listener.port}" for name in listener.names],
    )
    listener.serve(server.streamable_http_app(transport_security=security), "Bearer")
