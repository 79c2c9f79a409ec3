import shutil

import duckdb

from project_tests.warehouse.copies import public
from tieout.warehouse.project import models, run_audits

DAMAGE = """
insert into store.cells from store.cells where ticker = 'LNTRN' and year = 2024;
update store.cells set reason = null, filed = '1990-01-01';
delete from store.cells where ticker = 'IRNMR' and year = 2020;
update store.cells set currency = 'EUR' where ticker = 'GLMWK';
update store.figures set value = value * 2, inputs = [] where name = 'net_margin';
update store.figures set reason = null, amount = null where name = 'inventory';
delete from store.facts where metric = 'cash';
update store.facts set element_amount = 1 where metric = 'revenue';
insert into store.companies from store.companies where ticker = 'LNTRN';
update store.companies set total_score = null where ticker = 'IRNMR';
insert into store.findings from store.findings where topic = 'risk';
update store.findings set score = 101 where topic = 'growth';
update store.quotes set quote = quote || '!', accession = null;
insert into store.answers by name
    select 'LNTRN' as ticker, 9999 as claim, 'answered' as status from range(2);
insert into store.kpis from store.kpis where name = 'Revenue';
update store.kpis set value = null where name = 'Revenue_LTM';
update store.kpi_inputs set file = 'Secret.xlsx', cell = null;
insert into store.approvals from store.approvals;
insert into store.model_calls by name
    select 1 as id, 5 as input_tokens, 9 as cached_tokens, 1 as cost_usd from range(2);
insert into store.build by name select null as built_at;
"""
# Slips in a model's SQL, which no damage to the data can stand for.
SLIPS = {
    "peer_percentiles": [
        ("name, industry, currency)", "name, industry)"),
        ("AS percentile", "+ 2 AS percentile"),
    ],
    "model_spend": [("sum(cost_usd)", "max(cost_usd)")],
}


def test_all_audits_pass_and_each_one_can_fail(built, tmp_path):
    shutil.copy(public(built), tmp_path / "damaged.duckdb")
    with duckdb.connect(tmp_path / "damaged.duckdb") as connection:
        audits = list(run_audits(connection))
        assert [audit.name for audit in audits if audit.failing_rows] == []
        assert len({audit.name for audit in audits}) == sum(len(m.tests) for m in models().values())
        connection.execute(DAMAGE)
        for name, slips in SLIPS.items():
            query = "select sql from duckdb_views() where view_name = ?"
            ((sql,),) = connection.execute(query, [name]).fetchall()
            for right, wrong in slips:
                assert right in sql.replace('"', "")
                sql = sql.replace('"name"', "name").replace(right, wrong)
            connection.execute(sql.replace("CREATE", "CREATE OR REPLACE", 1))
        assert [audit.name for audit in run_audits(connection) if not audit.failing_rows] == []
