models:
  - name: stg_findings
    description: One row for each finding of an analysis, and one for its summary.
    data_tests:
      - one_row_for:
          name: findings_are_unique
          description: No two findings of a company have the same number.
          arguments:
            key: ticker, claim
      - every_row:
          name: scores_are_in_range
          description: A score is from 0 to 100.
          arguments:
            has: score is null or score between 0 and 100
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
