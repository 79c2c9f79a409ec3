# Tieout loads these from Parquet before dbt runs. `after` places each in Dagster's graph.
sources:
  - name: store
    description: Tieout's store, as tables in the warehouse's file.
    tables:
      - name: cells
        description: One row for each ticker × year partition, with its filing and figures.
        config: {meta: {after: [aggregates]}}
      - name: figures
        description: Each cell's metrics and ratios, or the reasons why they are absent.
        config: {meta: {after: [aggregates]}}
      - name: facts
        description: The XBRL elements of each cell's filing that Tieout has read.
        config: {meta: {after: [aggregates]}}
      - name: companies
        description: Each company's summary across its years.
        config: {meta: {after: [aggregates]}}
      - name: findings
        description: What the analyses of cells and companies say.
        config: {meta: {after: [aggregates]}}
      - name: quotes
        description: The words of filings that findings and answers rest on.
        config: {meta: {after: [aggregates]}}
      - name: answers
        description: Users' questions, with each filing's latest answer.
        config: {meta: {after: [aggregates]}}
      - name: kpis
        description: Each deal's KPIs for its latest period.
        config: {meta: {after: [kpis]}}
      - name: kpi_inputs
        description: The sheets' cells under KPIs and approvals.
        config: {meta: {after: [kpis]}}
      - name: approvals
        description: Every approval of a KPI.
        config: {meta: {after: [kpis]}}
      - name: model_calls
        description: The log of model calls, without prompts and replies.
        config: {meta: {after: [aggregates]}}
      - name: build
        description: What the file was built from, and when.
        config: {meta: {after: []}}
