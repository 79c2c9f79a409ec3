with verdicts as (
    select
        ticker,
        year,
        {%- for lens in ['buffett', 'taleb', 'contrarian'] %}
        any_value(verdict) filter (analysis = '{{ lens }}') as {{ lens }}_verdict,
        any_value(score) filter (analysis = '{{ lens }}') as {{ lens }}_score,
        {%- endfor %}
        string_agg(distinct analyst, ', ' order by analyst) as analyst
    from {{ ref('stg_findings') }}
    where topic = 'summary' and year is not null
    group by ticker, year
)

select
    cells.* exclude (figures),
    unnest(cells.figures),
    verdicts.* exclude (ticker, year),
    scores.total_score,
    scores.rank
from {{ ref('stg_cells') }} as cells
left join verdicts using (ticker, year)
left join {{ ref('scores') }} as scores using (ticker)
order by ticker, year
