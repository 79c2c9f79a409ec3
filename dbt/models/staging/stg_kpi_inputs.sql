select
    deal,
    kpi,
    approval,
    metric,
    scenario,
    period_start,
    period_end,
    amount,
    currency,
    file_id,
    tag,
    file,
    sheet,
    cell,
    label as cell_label,
    cell_amount
from {{ source('store', 'kpi_inputs') }}
