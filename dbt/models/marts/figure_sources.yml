models:
  - name: figure_sources
    description: >-
      One row for each XBRL element under each figure, with a link to the number in the filing.
    data_tests:
      - every_row:
          name: figures_tie_out
          description: Each input of a figure is an element of a filing.
          arguments:
            has: element is not null
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: year, description: "{{ doc('year') }}"}
      - {name: name, description: "{{ doc('figure_name') }}"}
      - {name: value, description: "{{ doc('value') }}"}
      - {name: formula, description: "{{ doc('formula') }}"}
      - {name: address, description: "{{ doc('address') }}"}
      - {name: metric, description: "{{ doc('metric') }}"}
      - {name: period_start, description: "{{ doc('period_start') }}"}
      - {name: period_end, description: "{{ doc('period_end') }}"}
      - {name: amount, description: "{{ doc('fact_amount') }}"}
      - {name: unit, description: "{{ doc('fact_unit') }}"}
      - {name: element, description: "{{ doc('element') }}"}
      - {name: element_amount, description: "{{ doc('part_amount') }}"}
      - {name: label, description: "{{ doc('printed_label') }}"}
      - {name: url, description: "{{ doc('element_url') }}"}
      - {name: accession, description: "{{ doc('accession') }}"}
