select approvals.*, deals.company
from {{ ref('stg_approvals') }} as approvals
left join (select distinct deal, company from {{ ref('stg_kpis') }}) as deals using (deal)
