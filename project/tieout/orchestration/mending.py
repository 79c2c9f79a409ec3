"""Recovering from a filing whose stored bytes or text were deleted or damaged."""

from tieout.domain.filings import Reading
from tieout.filings.library import Download, Shelved
from tieout.store import Store
from tieout.store.blobs import LOSS_MARK


def mend(store: Store) -> None:
    """Forgets what rests on a lost blob, so that the next run downloads or reads it again.

    Both give the same content again, so cells and model replies stand. It looks through every
    filing, and therefore only after a loss has been noticed.
    """
    blobs, results = store.blobs, store.results
    if blobs.shelf.has(LOSS_MARK):
        from tieout.sheets.windows import KeptBook

        results.forget_where(KeptBook, lambda one: not all(blobs.has(s.blob) for s in one.sheets))
        results.forget_where(Download, lambda one: not blobs.has(one.blob))
        results.forget_where(Reading, lambda one: not blobs.has(one.document))
        results.forget_where(Shelved, lambda one: results.get(one.reading, Reading) is None)
        blobs.shelf.remove(LOSS_MARK)
