models:
  - name: panel
    description: >-
      One row for each company and fiscal year, with every metric, ratio and verdict. figures says
      why one is null.
    data_tests:
      - same_total:
          name: panel_has_every_cell
          description: The panel has as many rows as there are cells.
          arguments:
            total: count(*)
            parent: stg_cells
            parent_total: count(*)
      - every_row:
          name: periods_end_before_filing
          description: A period starts before it ends, and ends before it is reported.
          arguments:
            has: (period_start > period_end or period_end > filed) is not true
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: year, description: "{{ doc('year') }}"}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: reason, description: "{{ doc('cell_reason') }}"}
      - {name: company, description: "{{ doc('company') }}"}
      - {name: cik, description: "{{ doc('cik') }}"}
      - {name: form, description: "{{ doc('form') }}"}
      - {name: accession, description: "{{ doc('accession') }}"}
      - {name: filed, description: "{{ doc('filed') }}"}
      - {name: period_start, description: "{{ doc('period_start') }}"}
      - {name: period_end, description: "{{ doc('period_end') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: industry, description: "{{ doc('industry') }}"}
      - {name: filing_url, description: "{{ doc('filing_url') }}"}
      - {name: failed_checks, description: "{{ doc('failed_checks') }}"}
      - {name: document, description: "{{ doc('document') }}"}
      - {name: cell_id, description: "{{ doc('cell_id') }}"}
      - {name: revenue, description: "Revenue, as filed."}
      - {name: cost_of_revenue, description: "Cost of revenue, as filed."}
      - {name: gross_profit, description: "Gross profit, as filed."}
      - {name: research_and_development, description: "Research and development, as filed."}
      - {name: selling_general_admin, description: "Selling, general and administrative, as filed."}
      - {name: operating_income, description: "Operating income, as filed."}
      - {name: interest_expense, description: "Interest expense, as filed."}
      - {name: pretax_income, description: "Income before tax, as filed."}
      - {name: income_tax, description: "Income tax, as filed."}
      - {name: net_income, description: "Net income, as filed."}
      - {name: net_income_with_minorities, description: "Net income with minority interests, as filed."}
      - {name: eps_basic, description: "Basic earnings per share, as filed."}
      - {name: eps_diluted, description: "Diluted earnings per share, as filed."}
      - {name: shares_basic, description: "Weighted basic shares, as filed."}
      - {name: shares_diluted, description: "Weighted diluted shares, as filed."}
      - {name: net_interest_income, description: "Net interest income, as filed."}
      - {name: noninterest_income, description: "Noninterest income, as filed."}
      - {name: noninterest_expense, description: "Noninterest expense, as filed."}
      - {name: credit_loss_provision, description: "Provision for credit losses, as filed."}
      - {name: premiums_earned, description: "Premiums earned, as filed."}
      - {name: policy_benefits, description: "Claims and policy benefits, as filed."}
      - {name: cash, description: "Cash and equivalents, as filed."}
      - {name: short_term_investments, description: "Short-term investments, as filed."}
      - {name: receivables, description: "Receivables, as filed."}
      - {name: inventory, description: "Inventory, as filed."}
      - {name: current_assets, description: "Current assets, as filed."}
      - {name: long_term_investments, description: "Long-term marketable securities, as filed."}
      - {name: property_plant_equipment, description: "Property, plant and equipment, as filed."}
      - {name: goodwill, description: "Goodwill, as filed."}
      - {name: loans, description: "Loans, net, as filed."}
      - {name: total_assets, description: "Total assets, as filed."}
      - {name: payables, description: "Payables, as filed."}
      - {name: deposits, description: "Deposits, as filed."}
      - {name: current_liabilities, description: "Current liabilities, as filed."}
      - {name: total_debt, description: "Total debt, as filed."}
      - {name: long_term_debt, description: "Long-term debt, as filed."}
      - {name: total_liabilities, description: "Total liabilities, as filed."}
      - {name: retained_earnings, description: "Retained earnings, as filed."}
      - {name: equity, description: "Shareholders' equity, as filed."}
      - {name: equity_with_minorities, description: "Equity with minority interests, as filed."}
      - {name: liabilities_and_equity, description: "Total liabilities and equity, as filed."}
      - {name: operating_cash_flow, description: "Operating cash flow, as filed."}
      - {name: investing_cash_flow, description: "Investing cash flow, as filed."}
      - {name: financing_cash_flow, description: "Financing cash flow, as filed."}
      - {name: depreciation_amortization, description: "Depreciation and amortization, as filed."}
      - {name: stock_compensation, description: "Stock-based compensation, as filed."}
      - {name: capital_expenditure, description: "Capital expenditure, as filed."}
      - {name: acquisitions, description: "Acquisitions, as filed."}
      - {name: dividends_paid, description: "Dividends paid, as filed."}
      - {name: buybacks, description: "Share repurchases, as filed."}
      - {name: shares_outstanding, description: "Shares outstanding, as filed."}
      - {name: public_float, description: "Public float, as filed."}
      - {name: revenue_growth, description: "Revenue growth. A fraction."}
      - {name: prior_revenue_growth, description: "Revenue growth, year before. A fraction."}
      - {name: operating_income_growth, description: "Operating income growth. A fraction."}
      - {name: pretax_income_growth, description: "Pre-tax income growth. A fraction."}
      - {name: net_income_growth, description: "Net income growth. A fraction."}
      - {name: eps_growth, description: "Diluted EPS growth. A fraction."}
      - {name: operating_cash_flow_growth, description: "Operating cash flow growth. A fraction."}
      - {name: gross_margin, description: "Gross margin. A fraction."}
      - {name: operating_margin, description: "Operating margin. A fraction."}
      - {name: pretax_margin, description: "Pre-tax margin. A fraction."}
      - {name: net_margin, description: "Net margin. A fraction."}
      - {name: gross_margin_change, description: "Gross margin change. A difference of fractions."}
      - {name: operating_margin_change, description: "Operating margin change. A difference of fractions."}
      - {name: pretax_margin_change, description: "Pre-tax margin change. A difference of fractions."}
      - {name: ebitda, description: "EBITDA. In the row's currency."}
      - {name: effective_tax_rate, description: "Effective tax rate. A fraction."}
      - {name: operating_cushion, description: "Fall in sales that would erase operating income. A fraction."}
      - {name: return_on_equity, description: "Return on equity. A fraction."}
      - {name: return_on_assets, description: "Return on assets. A fraction."}
      - {name: return_on_invested_capital, description: "Return on invested capital. A fraction."}
      - {name: asset_turnover, description: "Asset turnover. A multiple."}
      - {name: equity_multiplier, description: "Equity multiplier. A multiple."}
      - {name: free_cash_flow, description: "Free cash flow. In the row's currency."}
      - {name: fcf_margin, description: "Free cash flow margin. A fraction."}
      - {name: cash_conversion, description: "Operating cash flow to net income. A multiple."}
      - {name: accruals_to_assets, description: "Accruals to assets. A fraction."}
      - {name: owner_earnings, description: "Owner earnings. In the row's currency."}
      - {name: owner_earnings_margin, description: "Owner earnings margin. A fraction."}
      - {name: receivable_days, description: "Receivable days."}
      - {name: inventory_days, description: "Inventory days."}
      - {name: payable_days, description: "Payable days."}
      - {name: cash_cycle, description: "Cash conversion cycle."}
      - {name: receivable_days_change, description: "Receivable days change."}
      - {name: inventory_days_change, description: "Inventory days change."}
      - {name: net_debt, description: "Net debt. In the row's currency."}
      - {name: debt_to_equity, description: "Debt to equity. A multiple."}
      - {name: net_debt_to_ebitda, description: "Net debt to EBITDA. A multiple."}
      - {name: debt_to_earnings, description: "Debt to net income. A multiple."}
      - {name: interest_cover, description: "Interest cover. A multiple."}
      - {name: current_ratio, description: "Current ratio. A multiple."}
      - {name: equity_to_assets, description: "Equity to assets. A fraction."}
      - {name: liquidity_to_assets, description: "Cash and securities to assets. A fraction."}
      - {name: goodwill_to_assets, description: "Goodwill to assets. A fraction."}
      - {name: cash_runway, description: "Years of cash at this burn."}
      - {name: dividend_payout, description: "Dividends to net income. A fraction."}
      - {name: total_payout, description: "Dividends and buybacks to net income. A fraction."}
      - {name: payout_to_fcf, description: "Dividends and buybacks to free cash flow. A fraction."}
      - {name: reinvestment_rate, description: "Capex and acquisitions to operating cash flow. A fraction."}
      - {name: capex_to_revenue, description: "Capex to revenue. A fraction."}
      - {name: research_to_revenue, description: "R&D to revenue. A fraction."}
      - {name: stock_pay_to_revenue, description: "Stock pay to revenue. A fraction."}
      - {name: share_count_change, description: "Share count change. A fraction."}
      - {name: capital_generation, description: "Net income after dividends to equity. A fraction."}
      - {name: net_interest_to_assets, description: "Net interest income to assets. A fraction."}
      - {name: efficiency_ratio, description: "Efficiency ratio. A fraction."}
      - {name: provisions_to_loans, description: "Credit provisions to loans. A fraction."}
      - {name: loans_to_deposits, description: "Loans to deposits. A fraction."}
      - {name: premium_growth, description: "Premium growth. A fraction."}
      - {name: loss_ratio, description: "Claims to premiums. A fraction."}
      - {name: loss_ratio_change, description: "Claims to premiums change. A difference of fractions."}
      - {name: piotroski_f, description: "Piotroski F-score."}
      - {name: altman_z, description: "Altman Z″-score."}
      - {name: beneish_m, description: "Beneish M-score."}
      - {name: buffett_verdict, description: "The Buffett lens's score in words."}
      - {name: buffett_score, description: "From 0 to 100."}
      - {name: taleb_verdict, description: "The Taleb lens's score in words."}
      - {name: taleb_score, description: "From 0 to 100."}
      - {name: contrarian_verdict, description: "The contrarian lens's score in words."}
      - {name: contrarian_score, description: "From 0 to 100."}
      - {name: analyst, description: "{{ doc('analyst') }}"}
      - {name: total_score, description: "{{ doc('total_score') }}"}
      - {name: rank, description: "{{ doc('rank') }}"}
