models:
  - name: figures
    description: >-
      One row for each metric and ratio of each filing, with its formula or the reason why it is
      absent.
    data_tests:
      - one_row_for:
          name: figures_are_unique
          description: A cell has each figure once.
          arguments:
            key: ticker, year, name
      - every_row:
          name: values_name_their_facts
          description: A figure other than zero names the facts that it rests on.
          arguments:
            has: value is null or value = 0 or len(inputs) > 0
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
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: period_end, description: "{{ doc('period_end') }}"}
      - {name: filing_url, description: "{{ doc('filing_url') }}"}
