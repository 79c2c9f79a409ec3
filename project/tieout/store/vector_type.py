"""An embedding's column: little-endian half floats, as bytes in SQLite and in pgvector's type."""

import struct
from typing import Any

from sqlalchemy import Dialect, LargeBinary, TypeDecorator
from sqlalchemy.types import TypeEngine


class HalfFloats(TypeDecorator[bytes]):
    impl = LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        if dialect.name != "postgresql":
            return LargeBinary()
        from pgvector.sqlalchemy import HALFVEC

        return HALFVEC()

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> Any:
        if value is None or dialect.name != "postgresql":
            return value
        return list(struct.unpack(f"<{len(value) // 2}e", value))

    def process_result_value(self, value: Any, dialect: Dialect) -> bytes | None:
        return struct.pack(f"<{len(value)}e", *value) if isinstance(value, list) else value
