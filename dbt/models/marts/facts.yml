models:
  - name: facts
    description: >-
      One row for each XBRL element that was read. The inputs of figures and findings name them by
      address.
    data_tests:
      - same_total:
          name: facts_have_filings
          description: Each fact belongs to a filing of the panel.
          arguments:
            total: count(accession)
            parent: stg_facts
            parent_total: count(*)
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
      - {name: accession, description: "{{ doc('accession') }}"}
