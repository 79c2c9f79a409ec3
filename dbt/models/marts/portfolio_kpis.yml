models:
  - name: portfolio_kpis
    description: >-
      One row for each deal and KPI, for its latest period, with its approval if one stands.
    data_tests:
      - one_row_for:
          name: kpis_are_unique
          description: A deal has each KPI once.
          arguments:
            key: deal, kpi
      - every_row:
          name: only_values_are_approved
          description: A KPI with no value is not approved.
          arguments:
            has: value is not null or not approved
    columns:
      - {name: deal, description: "{{ doc('deal') }}"}
      - {name: company, description: "{{ doc('deal_company') }}"}
      - {name: kpi, description: "{{ doc('kpi') }}"}
      - {name: label, description: "{{ doc('label') }}"}
      - {name: unit, description: "{{ doc('kpi_unit') }}"}
      - {name: value, description: "{{ doc('value') }}"}
      - {name: amount, description: "{{ doc('kpi_amount') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: reason, description: "{{ doc('gap') }}"}
      - {name: period, description: "{{ doc('period') }}"}
      - {name: period_start, description: "{{ doc('period_start') }}"}
      - {name: period_end, description: "{{ doc('period_end') }}"}
      - {name: formula, description: "{{ doc('formula') }}"}
      - {name: flags, description: "{{ doc('flags') }}"}
      - {name: omits_mnpi, description: "{{ doc('omits_mnpi') }}"}
      - {name: approved, description: "Whether an approval of this value stands now."}
      - {name: approval, description: "{{ doc('approval') }}"}
      - {name: approved_by, description: "{{ doc('approved_by') }}"}
      - {name: expires_at, description: "{{ doc('expires_at') }}"}
