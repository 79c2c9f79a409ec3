with quoted as (
    select ticker, claim, list(quote order by start_offset) as quotes
    from {{ ref('stg_quotes') }}
    semi join {{ ref('stg_answers') }} using (ticker, claim)
    group by ticker, claim
)

select answers.*, coalesce(quoted.quotes, []) as quotes
from {{ ref('stg_answers') }} as answers
left join quoted using (ticker, claim)
