select figures.*, cells.currency, cells.period_end, cells.filing_url
from {{ ref('stg_figures') }} as figures
inner join {{ ref('stg_cells') }} as cells using (ticker, year)
