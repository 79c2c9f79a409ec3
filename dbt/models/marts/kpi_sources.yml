models:
  - name: kpi_sources
    description: One row for each sheet's cell under a KPI's latest value or under an approval.
    data_tests:
      - every_row:
          name: kpis_tie_out
          description: Each KPI that has a value names a cell of a file.
          arguments:
            has: cell is not null and file_id is not null
    columns:
      - {name: deal, description: "{{ doc('deal') }}"}
      - {name: kpi, description: "{{ doc('kpi') }}"}
      - {name: approval, description: "{{ doc('input_approval') }}"}
      - {name: period, description: "The KPI's period, in words."}
      - {name: value, description: "The KPI's value."}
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
