with known as (
    select ticker, year, name, unit, value, industry, currency, cik
    from {{ ref('stg_figures') }}
    inner join {{ ref('stg_cells') }} using (ticker, year)
    where value is not null
),

-- A filer that was asked for under two tickers is one peer.
filers as (
    select * exclude (ticker), list(ticker) as tickers from known group by all
),

placed as (
    select
        *,
        count(*) over peers as peers,
        median(value) over peers as peer_median,
        percent_rank() over (peers order by value) as share_below
    from filers
    window peers as (partition by year, name, industry, currency)
)

select
    unnest(tickers) as ticker,
    year,
    name,
    unit,
    value,
    industry,
    currency,
    peers,
    case when reason is null then peer_median end as peer_median,
    case when reason is null then share_below end as percentile,
    reason
from (
    select
        *,
        case
            when currency is null then 'its currency is not known'
            when peers = 1 then 'no other company of its industry and currency has it for this year'
        end as reason
    from placed
)
