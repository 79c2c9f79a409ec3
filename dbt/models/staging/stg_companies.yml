models:
  - name: stg_companies
    description: One row for each company that has been summed up.
    data_tests:
      - one_row_for:
          name: companies_are_unique
          description: A company has one summary.
          arguments:
            key: ticker
      - every_row:
          name: score_gaps_have_reasons
          description: A company has a score or a reason, and never both.
          arguments:
            has: (total_score is null) = (reason is not null)
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: company, description: "{{ doc('company') }}"}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: reason, description: "{{ doc('summary_reason') }}"}
      - {name: first_year, description: "{{ doc('first_year') }}"}
      - {name: last_year, description: "{{ doc('last_year') }}"}
      - {name: total_score, description: "{{ doc('total_score') }}"}
