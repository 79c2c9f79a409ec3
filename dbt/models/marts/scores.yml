models:
  - name: scores
    description: One row for each company, with its compounder score, the six parts and its rank.
    data_tests:
      - every_row:
          name: parts_add_up
          description: The total is the sum of the six parts, and absent if one of them is.
          arguments:
            has: >-
              total_score is not distinct from growth + profitability + returns + cash_generation +
              balance_sheet + capital_allocation
    columns:
      - {name: rank, description: "{{ doc('rank') }}"}
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: company, description: "{{ doc('company') }}"}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: reason, description: "{{ doc('summary_reason') }}"}
      - {name: first_year, description: "{{ doc('first_year') }}"}
      - {name: last_year, description: "{{ doc('last_year') }}"}
      - {name: total_score, description: "{{ doc('total_score') }}"}
      - {name: verdict, description: "{{ doc('verdict') }}"}
      - {name: growth, description: "The score's part for growth, from 0 to 100."}
      - {name: profitability, description: "The score's part for profitability, from 0 to 100."}
      - {name: returns, description: "The score's part for returns, from 0 to 100."}
      - {name: cash_generation, description: "The score's part for cash generation, from 0 to 100."}
      - {name: balance_sheet, description: "The score's part for the balance sheet, from 0 to 100."}
      - {name: capital_allocation, description: "The score's part for capital allocation, from 0 to 100."}
      - {name: analyst, description: "{{ doc('analyst') }}"}
