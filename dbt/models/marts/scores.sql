with parts as (
    select
        ticker,
        any_value(verdict) filter (topic = 'summary') as verdict,
        {%- for part in [
            'growth', 'profitability', 'returns', 'cash_generation', 'balance_sheet',
            'capital_allocation'
        ] %}
        any_value(score::integer) filter (topic = '{{ part }}') as {{ part }},
        {%- endfor %}
        any_value(analyst) as analyst
    from {{ ref('stg_findings') }}
    where analysis = 'scanner'
    group by ticker
)

select
    case
        when total_score is not null then rank() over (order by total_score desc nulls last)
    end as rank,
    companies.*,
    parts.* exclude (ticker)
from {{ ref('stg_companies') }} as companies
left join parts using (ticker)
order by rank, ticker
