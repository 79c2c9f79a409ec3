"""The warehouse in the asset graph: its source tables, dbt's models and tests, and the file.

They are read from the project's files. dagster-dbt would take them from dbt's manifest, which
would cost every run and sensor seconds, and which an install without dbt cannot make.
"""

import dagster as dg

from tieout.domain.base import digest
from tieout.warehouse import project

GROUPS = {"staging": "warehouse_staging", "marts": "warehouse_marts"}


def source_key(name: str) -> dg.AssetKey:
    return dg.AssetKey(["store", name])


def model_key(name: str) -> dg.AssetKey:
    return dg.AssetKey([project.models()[name].folder, name])


def _model(model: project.Model) -> dg.AssetSpec:
    columns = [dg.TableColumn(name, "", text) for name, text in model.columns.items()]
    return dg.AssetSpec(
        model_key(model.name),
        deps=[*map(model_key, model.refs), *map(source_key, model.sources)],
        description=f"{model.description}\n\n```sql\n{model.sql}```",
        group_name=GROUPS[model.folder],
        kinds={"dbt", "duckdb"},
        code_version=digest(model.sql.encode())[:12],
        metadata={
            "dagster/column_schema": dg.TableSchema(columns),
            "dagster/table_name": model.relation,
        },
    )


SOURCES = [
    dg.AssetSpec(
        source_key(source.name),
        deps=source.after,
        description=source.description,
        group_name="warehouse_sources",
        kinds={"parquet", "duckdb"},
    )
    for source in project.sources()
]
MODELS = [_model(model) for model in project.models().values()]
FILE = dg.AssetSpec(
    "warehouse",
    deps=[spec.key for spec in MODELS if spec.group_name == GROUPS["marts"]],
    description="The DuckDB file that `tieout sql`, notebooks and BI tools read.",
    group_name=GROUPS["marts"],
    kinds={"duckdb"},
)
CHECKS = [
    dg.AssetCheckSpec(test.name, asset=model_key(model.name), description=test.description)
    for model in project.models().values()
    for test in model.tests
]
