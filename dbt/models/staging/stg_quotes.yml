models:
  - name: stg_quotes
    description: One row for each quote under a finding or an answer.
    data_tests:
      - every_row:
          name: quotes_fill_their_spans
          description: A quote is as long as the span of the filing that it names.
          arguments:
            has: length(quote) = end_offset - start_offset
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: claim, description: "{{ doc('claim') }}"}
      - {name: quote, description: "{{ doc('quote') }}"}
      - {name: filing_year, description: "{{ doc('filing_year') }}"}
      - {name: accession, description: "{{ doc('accession') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: url, description: "{{ doc('quote_url') }}"}
      - {name: document, description: "{{ doc('document') }}"}
      - {name: start_offset, description: "{{ doc('start_offset') }}"}
      - {name: end_offset, description: "{{ doc('end_offset') }}"}
