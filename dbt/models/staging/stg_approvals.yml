models:
  - name: stg_approvals
    description: One row for each approval, but for those that rest on a file that is now mnpi.
    data_tests:
      - one_row_for:
          name: approvals_are_unique
          description: An approval is there once.
          arguments:
            key: approval
    columns:
      - {name: approval, description: "{{ doc('approval') }}"}
      - {name: deal, description: "{{ doc('deal') }}"}
      - {name: kpi, description: "{{ doc('kpi') }}"}
      - {name: unit, description: "{{ doc('kpi_unit') }}"}
      - {name: value, description: "{{ doc('value') }}"}
      - {name: amount, description: "{{ doc('kpi_amount') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: period, description: "{{ doc('period') }}"}
      - {name: period_start, description: "{{ doc('period_start') }}"}
      - {name: period_end, description: "{{ doc('period_end') }}"}
      - {name: state, description: "{{ doc('state') }}"}
      - {name: approved_by, description: "{{ doc('approved_by') }}"}
      - {name: approved_at, description: "{{ doc('approved_at') }}"}
      - {name: expires_at, description: "{{ doc('expires_at') }}"}
