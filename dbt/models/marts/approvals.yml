models:
  - name: approvals
    description: >-
      One row for each approval of a KPI, for any period, in the state that it is in now.
    data_tests:
      - every_group:
          name: one_approval_stands
          description: At most one approval of a KPI stands for a period.
          arguments:
            key: deal, kpi, period
            has: count_if(state = 'approved') <= 1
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
      - {name: company, description: "{{ doc('deal_company') }}"}
