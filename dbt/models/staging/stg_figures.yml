models:
  - name: stg_figures
    description: One row for each metric and ratio of each filing that was read.
    data_tests:
      - every_row:
          name: figure_gaps_have_reasons
          description: A figure has a value or a reason, and never both.
          arguments:
            has: (value is null) = (reason is not null)
      - every_row:
          name: money_is_exact
          description: Money and shares that have a value have it as a decimal too.
          arguments:
            has: >-
              (amount is not null) = (value is not null and unit in ('money', 'per_share',
              'shares'))
      - found_in:
          name: figures_have_cells
          description: Each figure belongs to a cell.
          arguments:
            parent: stg_cells
            key: ticker, year
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: year, description: "{{ doc('year') }}"}
      - {name: name, description: "{{ doc('figure_name') }}"}
      - {name: kind, description: "{{ doc('kind') }}"}
      - {name: label, description: "{{ doc('label') }}"}
      - {name: unit, description: "{{ doc('figure_unit') }}"}
      - {name: value, description: "{{ doc('value') }}"}
      - {name: amount, description: "{{ doc('amount') }}"}
      - {name: reason, description: "{{ doc('gap') }}"}
      - {name: formula, description: "{{ doc('formula') }}"}
      - {name: inputs, description: "{{ doc('inputs') }}"}
