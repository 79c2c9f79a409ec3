select
    id as approval,
    deal,
    name as kpi,
    unit,
    value,
    amount,
    currency,
    period,
    period_start,
    period_end,
    case when state = 'approved' and expires_at <= now() then 'expired' else state end as state,
    approved_by,
    approved_at,
    expires_at
from {{ source('store', 'approvals') }}
