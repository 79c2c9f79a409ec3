select findings.*, cells.filing_url
from {{ ref('stg_findings') }} as findings
left join {{ ref('stg_cells') }} as cells using (ticker, year)
