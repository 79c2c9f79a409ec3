models:
  - name: stg_kpis
    description: One row for each deal and KPI, for its latest period.
    data_tests:
      - every_row:
          name: kpi_gaps_have_reasons
          description: A KPI has a value or a reason, and never both.
          arguments:
            has: (value is null) = (reason is not null)
      - every_row:
          name: kpi_money_is_exact
          description: Money that has a value has it as a decimal too.
          arguments:
            has: (amount is not null) = (value is not null and unit = 'money')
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
      - {name: approval, description: "{{ doc('approval') }}"}
