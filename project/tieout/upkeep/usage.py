"""What takes up the room, on this machine and on the servers."""

import shutil
from collections import Counter
from pathlib import Path

from sqlalchemy import func, select

from tieout.domain.upkeep import DiskUse, KindUse
from tieout.settings import Settings
from tieout.store import Store
from tieout.store.blobs import address_of
from tieout.store.copying import lasting_tables
from tieout.store.passages import embeddings
from tieout.store.postgres import SCHEMA
from tieout.store.results import results
from tieout.store.space import bytes_in, server_bytes
from tieout.upkeep import kinds
from tieout.upkeep.debris import size_of
from tieout.upkeep.pruning import Pruner

VECTOR_BYTES = 384 * 2


def disk_use(settings: Settings, store: Store, pruner: Pruner) -> DiskUse:
    home, trace, used = settings.home, pruner.trace, Counter[str]()
    for head in trace.heads.values():
        used[kinds.kind_of_result(head.kind)] += head.size
    with store.engine.connect() as connection:
        for table in set(lasting_tables()) - {results}:
            used[kinds.kind_of_table(table.name)] += bytes_in(connection, table)
        vectors = connection.scalar(select(func.count()).select_from(embeddings)) or 0
        used["embeddings"] += vectors * VECTOR_BYTES
        if settings.database_url:
            whole, dagster = (server_bytes(connection, name) for name in (SCHEMA, "public"))
        else:
            whole, dagster = sum(map(size_of, (home / "store").glob("tieout.db*"))), 0
    used["database overhead"] = max(whole - used.total(), 0)
    used["Dagster"] = dagster
    for entry in pruner.shelved:
        used[kinds.kind_of_blob(address_of(entry.name) or "", trace)] += entry.size
    for path in home.iterdir():
        # With servers, an embedded store that was copied there may still lie here.
        if path.name != "store" or settings.database_url:
            used[kinds.kind_of_file(Path(path.name))] += size_of(path)

    pruning, prunable = pruner.report(), Counter[str]()
    for item in pruning.items:
        prunable[item.kind] += item.bytes
    return DiskUse(
        kinds=tuple(
            KindUse(kind=k, bytes=used[k], prunable_bytes=prunable[k]) for k in kinds.KINDS
        ),
        total_bytes=used.total(),
        prunable_bytes=pruning.total_bytes,
        free_bytes=shutil.disk_usage(home).free,
        notes=pruning.notes,
    )
