with claims as (
    select ticker, year, analysis, analyst, topic, statement, stance, claim
    from {{ ref('stg_findings') }}
    union all
    select ticker, year, 'question', analyst, name, explanation, null, claim
    from {{ ref('stg_answers') }}
)

select claims.*, quotes.* exclude (ticker, claim)
from claims
inner join {{ ref('stg_quotes') }} as quotes using (ticker, claim)
