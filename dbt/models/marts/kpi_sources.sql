with figures as (
    select deal, kpi, null::integer as approval, period, value
    from {{ ref('stg_kpis') }}
    where value is not null
    union all
    select deal, kpi, approval, period, value from {{ ref('stg_approvals') }}
)

select figures.*, inputs.* exclude (deal, kpi, approval)
from figures
left join {{ ref('stg_kpi_inputs') }} as inputs
    on figures.deal = inputs.deal
    and figures.kpi = inputs.kpi
    and figures.approval is not distinct from inputs.approval
