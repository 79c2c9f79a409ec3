models:
  - name: evidence
    description: >-
      One row for each quote, beside the finding or answer that it supports, with a link to its
      place.
    data_tests:
      - same_total:
          name: quotes_support_one_claim
          description: Each quote belongs to exactly one finding or answer.
          arguments:
            total: count(*)
            parent: stg_quotes
            parent_total: count(*)
      - every_row:
          name: quotes_name_their_filing
          description: A quote is from a filing of the company that it is about.
          arguments:
            has: accession is not null
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: year, description: "{{ doc('finding_year') }}"}
      - {name: analysis, description: "As in findings, or question for an answer."}
      - {name: analyst, description: "{{ doc('analyst') }}"}
      - {name: topic, description: "As in findings, or the question's name."}
      - {name: statement, description: "{{ doc('statement') }}"}
      - {name: stance, description: "{{ doc('stance') }}"}
      - {name: claim, description: "{{ doc('claim') }}"}
      - {name: quote, description: "{{ doc('quote') }}"}
      - {name: filing_year, description: "{{ doc('filing_year') }}"}
      - {name: accession, description: "{{ doc('accession') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: url, description: "{{ doc('quote_url') }}"}
      - {name: document, description: "{{ doc('document') }}"}
      - {name: start_offset, description: "{{ doc('start_offset') }}"}
      - {name: end_offset, description: "{{ doc('end_offset') }}"}
