select
    kpis.* exclude (approval),
    approvals.approval is not null as approved,
    approvals.approval,
    approvals.approved_by,
    approvals.expires_at
from {{ ref('stg_kpis') }} as kpis
left join {{ ref('stg_approvals') }} as approvals
    on kpis.approval = approvals.approval and approvals.state = 'approved'
