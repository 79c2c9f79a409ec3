models:
  - name: findings
    description: One row for each finding of each analysis, and one for its summary.
    data_tests:
      - every_row:
          name: findings_have_filings
          description: A finding about one year names its filing.
          arguments:
            has: year is null or filing_url is not null
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: year, description: "{{ doc('finding_year') }}"}
      - {name: analysis, description: "{{ doc('analysis') }}"}
      - {name: analyst, description: "{{ doc('analyst') }}"}
      - {name: topic, description: "{{ doc('topic') }}"}
      - {name: title, description: "{{ doc('title') }}"}
      - {name: statement, description: "{{ doc('statement') }}"}
      - {name: stance, description: "{{ doc('stance') }}"}
      - {name: verdict, description: "{{ doc('verdict') }}"}
      - {name: score, description: "{{ doc('finding_score') }}"}
      - {name: inputs, description: "{{ doc('inputs') }}"}
      - {name: claim, description: "{{ doc('claim') }}"}
      - {name: filing_url, description: "{{ doc('filing_url') }}"}
