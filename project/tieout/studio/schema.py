"""Prints the JSON Schema of every call, from which the pages' TypeScript types are made."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from tieout.studio.calls import all_calls


class _AsSent(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A reply holds its defaults too."""
        if self.mode == "serialization" and field["type"] != "typed-dict-field":
            return not field.get("serialization_exclude_if")
        return super().field_is_required(field, total)


def api_schema() -> dict[str, Any]:
    calls = all_calls()
    parts: list[tuple[str, JsonSchemaMode, TypeAdapter[Any]]] = []
    for call in calls:
        parts.append((call.name, "validation", TypeAdapter(call.arguments)))
        parts.append((call.name, "serialization", call.result))
    found, shared = TypeAdapter.json_schemas(parts, schema_generator=_AsSent)
    by_name = {
        call.name: _object(
            args=found[call.name, "validation"], result=found[call.name, "serialization"]
        )
        for call in calls
    }
    return {"title": "Api", **_object(**by_name), **shared}


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


if __name__ == "__main__":
    print(json.dumps(api_schema()))
