select facts.*, cells.accession
from {{ ref('stg_facts') }} as facts
inner join {{ ref('stg_cells') }} as cells
    on facts.ticker = cells.ticker and facts.filing_year = cells.year
