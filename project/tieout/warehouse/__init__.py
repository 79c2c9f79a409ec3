"""The DuckDB warehouse: the store as Parquet, loaded into one file under the dbt models."""
