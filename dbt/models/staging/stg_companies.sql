select
    ticker,
    name as company,
    status,
    reason,
    list_min(years) as first_year,
    list_max(years) as last_year,
    total_score
from {{ source('store', 'companies') }}
