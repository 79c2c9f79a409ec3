select
    ticker,
    year,
    analysis,
    analyst,
    topic,
    title,
    statement,
    stance,
    verdict,
    score,
    inputs,
    claim
from {{ source('store', 'findings') }}
