from tieout import Workflow, Workspace


def shown(workspace, run, step, within=""):
    """Every figure and quote of a step's output, but for those of a company's single filings."""
    for entry in workspace.step_output(run, step, within=within).entries:
        yield from entry.headline
        for section in workspace.step_entry(run, step, entry.place).sections:
            for point in section.points:
                yield from (*point.figures[:2], *point.quotes[:1])


def test_a_steps_figures_and_quotes_tie_out_to_what_that_step_gave(tmp_path, model):
    workspace = Workspace(tmp_path, edgar_url="sample", model="gpt-5-mini")
    workflow = (
        Workflow(name="peers")
        .step("input", "early", tickers=["LNTRN"], years="2021-2022")
        .step("scanner", "first")
        .step("input", tickers=["LNTRN", "IRNMR"], years="2023-2024")
        .step("ask", question="Who are its customers?")
        .step("aggregate", "companies", operation="group_by_company")
        .step("custom_analysis", "compared", prompt="Which is better?")
    )
    result = workspace.execute(workflow)
    run, seen = result.run_id, 0
    for step in ("first", "companies", "compared"):
        for one in shown(workspace, run, step):
            tie, seen = workspace.tie_out_step(run, step, one.address), seen + 1
            if one.label == "Quote":
                text = workspace._store.blobs.document(tie.first.document).text
                assert text[tie.first.start : tie.first.end] == one.text
            elif one.text != "n/a":
                assert tie.text.removesuffix(" of 600") == one.text
    assert seen > 20

    table = workspace.step_entry(run, "compared", "0").sections[0].points[:2]
    for line in table:
        for figure in (one for one in line.figures if one.text != "n/a"):
            tie = workspace.tie_out_step(run, "compared", figure.address)
            assert tie.ticker in line.title
            assert tie.inputs

    history = workspace.run_history("PEERS", "completed")
    assert (history.found, history.total.usage) == (1, result.usage)
    assert result.usage.cost_usd > 0
    assert workspace.run_history(status="failed").found == 0
    assert workspace.run_page(run).cap == workspace.settings.max_cost


def test_long_data_comes_in_pages(tmp_path):
    workspace = Workspace(tmp_path)
    run = workspace.execute(Workflow().step("data_input", "rows", data=list(range(60)))).run_id
    output = workspace.step_output(run, "rows", page=2)
    assert (output.total, output.pages, output.data) == (60, 3, list(range(50, 60)))
