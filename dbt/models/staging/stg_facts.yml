models:
  - name: stg_facts
    description: >-
      One row for each XBRL element under a fact, with the earlier periods that a filing prints.
    data_tests:
      - every_group:
          name: elements_add_up
          description: A fact is the sum of its elements.
          arguments:
            key: ticker, address, amount
            has: sum(element_amount) = amount
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: filing_year, description: "{{ doc('filing_year') }}"}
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
