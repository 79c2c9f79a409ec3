select
    ticker,
    year as filing_year,
    address,
    metric,
    period_start,
    period_end,
    amount,
    unit,
    element,
    element_amount,
    label,
    url
from {{ source('store', 'facts') }}
