with inputs as (
    select ticker, year, name, value, formula, unnest(inputs) as address
    from {{ ref('stg_figures') }}
)

select inputs.*, facts.* exclude (ticker, filing_year, address)
from inputs
left join {{ ref('facts') }} as facts using (ticker, address)
