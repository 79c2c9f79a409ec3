select
    ticker,
    year,
    name,
    kind,
    label,
    unit,
    value,
    amount,
    reason,
    formula,
    inputs
from {{ source('store', 'figures') }}
