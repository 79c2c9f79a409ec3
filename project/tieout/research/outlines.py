"""Reading many stored cells, whole or in outline, with one query for each few."""

from collections.abc import Iterator, Sequence

from tieout.domain.panel import Cell, Outline
from tieout.store.results import Results
from tieout.system.versions import code_version

AT_ONCE = 100


class CellReader:
    def __init__(self, results: Results) -> None:
        self._results = results

    def json(self, ids: Sequence[str]) -> Iterator[bytes]:
        return self._results.load_json(ids)

    def whole(self, ids: Sequence[str]) -> Iterator[Cell]:
        return map(Cell.model_validate_json, self.json(ids))

    def outlines(self, ids: Sequence[str]) -> Iterator[Outline]:
        """Each is made from its cell when it is first wanted, and then stored."""
        for start in range(0, len(ids), AT_ONCE):
            keys = {one: f"outline-{code_version()}-{one}" for one in ids[start : start + AT_ONCE]}
            stored = self._results.get_many(list(keys.values()), Outline)
            new = [one for one, key in keys.items() if key not in stored]
            made = dict(
                zip(map(keys.__getitem__, new), map(Outline.of, self.whole(new)), strict=True)
            )
            self._results.put_many(made)
            stored |= made
            yield from (stored[keys[one]] for one in ids[start : start + AT_ONCE])
