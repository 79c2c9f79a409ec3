import re
import shutil
from datetime import timedelta
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout import BadInput, Workspace
from tieout.domain.analyses import Finding
from tieout.domain.documents import Document, Evidence, Location
from tieout.domain.facts import Figure
from tieout.domain.filings import RiskChange
from tieout.domain.formatting import format_exact
from tieout.domain.orders import Order
from tieout.reports.screens import grid, pages
from tieout.reports.screens.prose import Linker
from tieout.reports.screens.redline import compared, redline
from tieout.studio.routes.panel import Again


@pytest.fixture(scope="module")
def copied(demo, tmp_path_factory):
    home = shutil.copytree(demo[0], tmp_path_factory.mktemp("screens") / "demo")
    return Workspace(home, edgar_url="sample", model=""), demo[1]


def text_at(workspace, place):
    near = workspace.document_pages(place.document, place.start)
    first = near.edges[min(near.texts)]
    return "".join(near.texts.values())[place.start - first : place.end - first]


def digits(text):
    return re.sub(r"\D", "", text).strip("0")


def test_the_grid_holds_the_runs_numbers_ranks_and_reasons(copied):
    workspace, result = copied
    rows = {row.ticker: row for row in workspace.grid(result.run_id, "gross_margin").rows}
    assert {t: row.rank for t, row in rows.items()} == {c.ticker: c.rank for c in result.companies}
    for cell in result.cells:
        spot, figure = rows[cell.ticker].spots[cell.year], cell.ratios.get("gross_margin")
        assert (spot.status, spot.value) == (cell.status, figure and figure.value)
        assert spot.note == (figure.reason if figure else cell.reason)
        tie = workspace.tie_out(cell.ticker, cell.year, "gross_margin")
        assert (tie.text or "n/a", tie.reason) == (spot.text, spot.note)


def test_a_killed_runs_grid_is_read_from_its_cells_a_little_at_a_time(copied, monkeypatch):
    workspace, result = copied
    store = workspace._store
    killed = store.runs.get(result.run_id).model_copy(
        update={"run_id": "killed", "status": "running", "ended_at": None}
    )
    store.runs.save(killed)
    store.runs.note_all("killed", [(cell, False) for cell in result.cells[:7]])
    monkeypatch.setattr(grid, "READING_SECONDS", 0)
    first = workspace.grid("killed")
    assert (first.run.status, first.is_final, sum(first.counts.values())) == ("failed", False, 1)
    last = [workspace.grid("killed") for _ in range(7)][-1]
    assert last.is_final and sum(last.counts.values()) == 7
    assert last.rows[0].spots == workspace.grid(result.run_id).rows[0].spots
    with pytest.raises(BadInput, match="Finish it first"):
        workspace.export_panel("killed", "csv")


@pytest.mark.parametrize("ticker", ["GLMWK", "TDWSL"])
def test_every_figure_and_quote_of_a_company_opens_its_own_place(copied, ticker):
    workspace, result = copied
    page = workspace.company_page(result.run_id, ticker)
    opinions = [(None, page.scanner), *((page.year, one) for one in page.analyses)]
    numbers = 0
    for year, opinion in opinions:
        for point in (*opinion.points, *opinion.risks):
            for quote in point.quotes:
                tie = workspace.tie_out(ticker, year, quote.field, run=result.run_id)
                assert (tie.title, text_at(workspace, tie.first)) == (point.title, quote.text)
            for figure in point.figures:
                tie = workspace.tie_out(ticker, year, figure.field, run=result.run_id)
                assert (tie.title, tie.text) == (figure.label, figure.text)
                if tie.first and tie.first.text:
                    numbers += 1
                    assert digits(text_at(workspace, tie.first)) == digits(tie.first.text)
    assert numbers > 20


def test_a_number_in_prose_opens_itself_and_not_its_neighbor(copied):
    workspace, result = copied
    page = workspace.company_page(result.run_id, "LNTRN")
    fundamental = next(one for one in page.analyses if one.field == "fundamental")
    kinds = set()
    for year, opinion in ((page.year, fundamental), (None, page.factors[0])):
        for point in opinion.points:
            for part in (one for one in point.statement if one.label):
                tie = workspace.tie_out("LNTRN", part.year or year, part.field, run=result.run_id)
                assert (tie.title, tie.text.lstrip("+-")) == (part.label, part.text.lstrip("+-"))
                kinds.add(part.field.split(".")[-2] if part.field[-1].isdigit() else "ratios")
    assert kinds == {"figures", "facts", "ratios"}
    growth = next(one for one in fundamental.points if one.field.endswith("growth"))
    assert {"Revenue", "Operating income"} <= {one.label for one in growth.statement}


def test_a_number_from_a_quote_opens_it_and_one_that_is_two_things_opens_neither():
    quotes = ["Sales were $116 billion.", "We may owe about $16 billion."]
    finding = Finding(
        title="Tax",
        statement="",
        stance="neutral",
        figures=tuple(Figure(name, name, "percent", 0.188) for name in ("Sales", "EPS")),
        evidence=tuple(Evidence(one, Location("d", "8", 0, len(one))) for one in quotes),
    )
    said = "Up 18.8%, not -18.8%, with $16.0B at stake in 2 suits of CIK 21344 in 2024."
    parts = Linker([], "USD").linked(said, "tax", {"tax": finding})
    assert "".join(one.text for one in parts) == said
    assert [(one.text, one.field) for one in parts if one.field] == [
        ("18.8%", "tax"),
        ("-18.8%", "tax"),
        ("$16.0B", "tax.evidence.1"),
    ]


def test_part_of_a_year_is_not_passed_off_as_a_year(copied):
    workspace, result = copied
    whole = next(one for one in result.cells if one.ticker == "LNTRN")
    quarters = whole.model_copy(update={"period_start": whole.period_end - timedelta(weeks=39)})
    for cell, months in ((whole, None), (quarters, 9)):
        tally = grid.Tally(is_final=True)
        tally.add(cell)
        for measure, said in (("revenue", months), ("total_assets", None)):
            rows = tally.grid(workspace._store, workspace.panel(result.run_id).run, measure).rows
            assert [spot.months for row in rows for spot in row.spots.values()] == [said]
    (revenue,) = workspace.tie_out("LNTRN", whole.year, "revenue").inputs
    assert revenue.period == f"12 months to {whole.period_end}"


def test_each_side_of_a_change_opens_its_own_years_filing(copied):
    workspace, result = copied
    kinds = set()
    for cell in result.cells:
        if cell.changes and (cell.changes.restated or cell.year == 2024):
            page = workspace.company_page(result.run_id, cell.ticker, cell.year)
            for line in (*page.risks, *page.restated[:1]):
                kinds.add(line.kind)
                for side in {one.side for one in line.stretches} - {"both"}:
                    tie = workspace.tie_out(cell.ticker, cell.year, f"{line.field}.{side}")
                    assert f"FY{cell.year - (side == 'before')}" in tie.first.filing
                    if line.kind == "restated":
                        assert digits(text_at(workspace, tie.first)) == digits(tie.first.text)
    assert {"added", "restated"} <= kinds


def test_a_run_of_each_companys_own_years_is_asked_about_those_years_alone(demo, tmp_path):
    workspace = Workspace(shutil.copytree(demo[0], tmp_path / "demo"), edgar_url="sample", model="")
    own = {"GLMWK": (2021,), "LNTRN": (2023, 2024)}
    order = Order(tickers=tuple(own), years_by_ticker=own)  # as a backfill or the watchlist makes
    run = workspace.panel(demo[1].run_id).run.model_copy(update={"run_id": "own", "order": order})
    workspace._store.runs.save(run)
    asked = workspace.ask(
        **Again(run="own", question={"text": "Is there debt?"}).arguments(workspace)
    )
    assert [cell.year for cell in asked.cells] == [2021, 2023, 2024]
    assert [one.run.run_id for one in workspace.panel("own").asked] == [asked.run_id]


def test_a_quote_that_was_cut_short_is_not_taken_for_an_edit():
    def cut(text, start):
        document = Document.of(text)
        documents[document.id] = document
        return Evidence(text[start:-1], Location(document.id, "1A", start, len(text) - 1))

    documents = {}
    before = cut("Our plants may close for a week in winter.", 0)
    after = cut("Our plants may close for a month in winter.", 11)
    found = redline(RiskChange("reworded", "Weather", before, after), documents.__getitem__)
    assert [(one.side, one.text) for one in found if one.side != "both"] == [
        ("before", "week"),
        ("after", "month"),
    ]


WORDS = st.lists(st.sampled_from(["we", "may", "lose", "the", "sales"]), max_size=14).map(" ".join)


@given(WORDS, WORDS)
def test_a_redline_holds_both_texts_whole(before, after):
    found = compared(before, after)
    assert " ".join(one.text for one in found if one.side != "after") == before
    assert " ".join(one.text for one in found if one.side != "before") == after


@given(st.lists(st.sampled_from(["word " * 900, "x" * 9000, "end.\n", "a | 1\n"]), max_size=30))
def test_pages_cover_a_text_and_none_is_long(parts):
    text = "".join(parts)
    edges = pages.edges_of(text)
    assert (edges[0], edges[-1]) == (0, len(text))
    assert all(0 <= end - start <= pages.LONGEST for start, end in pairwise(edges))


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        ("391035000000", "USD", "$391,035,000,000"),
        ("-6.1", "USD/share", "-$6.10"),
        ("0.0025", "TWD/share", "TWD 0.0025"),
        ("1.5E+7", "shares", "15,000,000 shares"),
    ],
)
def test_an_input_is_printed_with_every_digit(value, unit, text):
    assert format_exact(Decimal(value), unit) == text
