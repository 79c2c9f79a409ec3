"""A document in pages, so that a screen loads only what is in view."""

import re
from bisect import bisect_right

from tieout.domain.base import Frozen
from tieout.domain.errors import BadInput
from tieout.store.blobs import Blobs

SHORTEST, LONGEST = 5_000, 20_000  # characters
# A page ends after prose if it can, so that a table stays with its headings.
ENDS = [re.compile(end) for end in (r"[a-z)”\"]\.\n", r"\n", r" ")]


class DocumentPages(Frozen):
    edges: tuple[int, ...]  # where each page starts, and where the last one ends
    texts: dict[int, str]  # of some pages, by number


def pages_around(blobs: Blobs, document: str, offset: int) -> DocumentPages:
    """The page that holds `offset`, and those on either side."""
    try:
        is_stored = re.fullmatch("[0-9a-f]{32}", document) and blobs.has(document)
        text = blobs.document(document).text if is_stored else None
    except UnicodeDecodeError:
        text = None
    if text is None:
        raise BadInput("This workspace does not hold that text. Analyze or ingest it again.")
    edges = edges_of(text)
    page = min(bisect_right(edges, offset), len(edges) - 1) - 1
    near = range(max(page - 1, 0), min(page + 2, len(edges) - 1))
    return DocumentPages(edges=edges, texts={n: text[edges[n] : edges[n + 1]] for n in near})


def edges_of(text: str) -> tuple[int, ...]:
    edges = [0]
    while len(text) - (start := edges[-1]) > LONGEST:
        ends = (end.search(text, start + SHORTEST, start + LONGEST) for end in ENDS)
        edges.append(next((end.end() for end in ends if end), start + LONGEST))
    return (*edges, len(text))
