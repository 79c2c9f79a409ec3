models:
  - name: stg_kpi_inputs
    description: One row for each sheet's cell under a KPI or an approval.
    data_tests:
      - every_row:
          name: tagged_text_stays_out
          description: Only an lp-safe file gives names and labels, and an mnpi file gives nothing.
          arguments:
            has: >-
              tag = 'lp-safe' or (tag = 'internal' and coalesce(file, sheet, cell_label) is null)
    columns:
      - {name: deal, description: "{{ doc('deal') }}"}
      - {name: kpi, description: "{{ doc('kpi') }}"}
      - {name: approval, description: "{{ doc('input_approval') }}"}
      - {name: metric, description: "{{ doc('metric') }}"}
      - {name: scenario, description: "{{ doc('scenario') }}"}
      - {name: period_start, description: "{{ doc('period_start') }}"}
      - {name: period_end, description: "{{ doc('period_end') }}"}
      - {name: amount, description: "{{ doc('fact_amount') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: tag, description: "{{ doc('tag') }}"}
      - {name: file, description: "{{ doc('file') }}"}
      - {name: sheet, description: "{{ doc('sheet') }}"}
      - {name: cell, description: "{{ doc('cell') }}"}
      - {name: cell_label, description: "{{ doc('cell_label') }}"}
      - {name: cell_amount, description: "{{ doc('part_amount') }}"}
