select
    deal,
    company,
    name as kpi,
    label,
    unit,
    value,
    amount,
    currency,
    reason,
    period,
    period_start,
    period_end,
    formula,
    flags,
    omits_mnpi,
    approval
from {{ source('store', 'kpis') }}
