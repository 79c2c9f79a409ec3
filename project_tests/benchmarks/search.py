"""Embedding, search and the reading of a long memo, in CPU time.

    python -m project_tests.benchmarks.search

The text is the prose of the filings in ../shared. For the search of 50,000 passages it is shuffled
into memos and the stored vectors are random, as embedding them would take too long; the query's
own embedding is real. `--recall` also embeds 2,000 passages, to test the shortlist on real vectors.
"""

import math
import random
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from project_tests.memos.made import pdf, word
from project_tests.servers import SHARED
from tieout import Workspace
from tieout.filings.reader import read_filing
from tieout.memos.reader import read_memo
from tieout.portfolio.narrative import narrative
from tieout.search import ingestion, vectors
from tieout.search.embedder import DIMENSIONS, STORED_AS, embedder, text_hash
from tieout.search.sources import memo_spans
from tieout.store.passages import Passages

PAGES, WORDS_A_PAGE = 200, 500
PASSAGES, MEMOS = 50_000, 100
QUERIES = [
    "customer concentration",
    "why did the gross margin fall?",
    "dependence on a single supplier of components",
    "cyber attack on information systems",
    "how many people does it employ",
    "interest rate risk on floating rate debt",
    "lawsuits about patents",
    "effect of exchange rates on revenue and operating income",
]


@contextmanager
def timed(label):
    started = time.process_time()
    yield
    print(f"{label}: {time.process_time() - started:.2f} s")


def median_ms(work, inputs):
    times = []
    for one in inputs:
        started = time.process_time()
        work(one)
        times.append(time.process_time() - started)
    return 1000 * statistics.median(times)


def paragraphs(count):
    found = {}
    for path in sorted((SHARED / "edgar").rglob("*.htm*")):
        lines = read_filing(path.read_bytes())[1].text.split("\n")
        found |= dict.fromkeys(
            p for p in lines if 350 < len(p) < 2000 and p[-1] == "." and "|" not in p
        )
        if len(found) >= count:
            break
    return list(found)[:count]


def embedding(model, prose):
    words = " ".join(prose).split()
    chunks = [" ".join(words[at : at + 200]) for at in range(0, 200 * 60, 200)]
    print(f"Embedding a chunk of 200 words: {median_ms(model.embed, chunks):.1f} ms (target 20)")
    print(f"Embedding a passage as memos are cut: {median_ms(model.embed, prose[:100]):.1f} ms")


def long_memo(folder, prose):
    counts = np.cumsum([len(one.split()) for one in prose])
    prose = prose[: counts.searchsorted(PAGES * WORDS_A_PAGE)]
    parts = [(f"Part {n}", prose[at : at + 10]) for n, at in enumerate(range(0, len(prose), 10))]

    def build(document):
        for title, body in parts:
            document.add_heading(title)
            for one in body:
                document.add_paragraph(one)

    def quoted(text):
        return '#"' + text.replace("\\", "").replace('"', "'") + '"'

    source = "\n\n".join(f"= {title}\n" + "\n\n".join(map(quoted, body)) for title, body in parts)
    files = {
        "a.md": "\n\n".join(f"# {title}\n" + "\n\n".join(body) for title, body in parts).encode(),
        "a.docx": word(build),
        "a.pdf": pdf('#set page(numbering: "1")\n#set text(12pt)\n' + source),
    }
    for name, data in files.items():
        with timed(f"Reading {PAGES * WORDS_A_PAGE:,} words of {name[1:]}"):
            read_memo(data, name)
    (path := folder / "a.pdf").write_bytes(files["a.pdf"])
    workspace = Workspace(folder / "long")
    read_memo.cache_clear()
    ingestion.MOST_SECONDS = math.inf  # to measure all of it
    with timed(f"{PAGES} pages of PDF, from the file to a narrative (target 18)"):
        with timed("  read and embedded, which is shared among the cores"):
            workspace.deal("long").ingest(path, "lp-safe")
        with timed("  narrative"):
            assert narrative(workspace.settings, workspace._store, "long", ()).thesis
    assert not workspace.search("risk").waiting


def large_search(folder, model, prose):
    shuffler, numbers = random.Random(0), np.random.default_rng(0)
    offline = Workspace(folder / "large", embeddings="off")
    passages = Passages(offline._store.engine)
    for memo in range(MEMOS):
        chosen = shuffler.choices(prose, k=PASSAGES // MEMOS)
        text = "\n\n".join(f"{one} See {memo} {n}." for n, one in enumerate(chosen))
        (path := folder / f"{memo}.txt").write_text(text, encoding="utf-8")
        offline.deal(f"deal {memo % 50}").ingest(path)
        read = read_memo(text.encode(), path.name)
        hashes = [text_hash(span.text(read.document.text)) for span in memo_spans(read)]
        made = numbers.normal(0, DIMENSIONS**-0.5, (len(hashes), DIMENSIONS)).astype(STORED_AS)
        passages.put_vectors(model.id, dict(zip(hashes, map(bytes, made), strict=True)))
    with timed("The first search, which indexes the keywords"):
        Workspace(offline.home).search(QUERIES[0])
    workspace = Workspace(offline.home)
    with timed("A search that loads the index"):
        result = workspace.search(QUERIES[0])
    assert not result.waiting
    for query in QUERIES:
        workspace.search(query)
    both, alone = (median_ms(work, QUERIES * 10) for work in (workspace.search, model.embed))
    print(f"A warm search of {result.passages:,} passages: {both:.1f} ms (target 10)")
    print(f"  of which embedding the query: {alone:.1f} ms")


def recall(folder, model, prose):
    """With the shortlist as small a share of these passages as it is of 50,000."""
    passages = Passages(Workspace(folder / "recall")._store.engine)
    prose = sorted(prose, key=text_hash)
    exact = model.remembered(passages, prose)
    vectors.SHORTLIST = vectors.SHORTLIST * len(prose) // PASSAGES
    index = vectors.InMemory(passages, model.id, np.array(list(map(text_hash, prose))))
    index.refresh()
    found = [
        len(set(index.nearest(query, 10)) & set(np.argsort(-exact @ query)[:10])) / 10
        for query in map(model.embed, QUERIES)
    ]
    print(
        f"Of the ten nearest in {len(prose):,} passages, the shortlist holds {np.mean(found):.0%}"
    )


def main():
    prose = paragraphs(2000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = embedder(Workspace(folder).settings, patient=True)
        embedding(model, prose)
        long_memo(folder, prose)
        large_search(folder, model, prose)
        if "--recall" in sys.argv:
            recall(folder, model, prose)


if __name__ == "__main__":
    main()
