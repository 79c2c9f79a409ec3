select
    ticker,
    year,
    name,
    question,
    status,
    answer,
    yes_no,
    number,
    unit,
    explanation,
    analyst,
    form,
    accession,
    period_end,
    url as filing_url,
    claim
from {{ source('store', 'answers') }}
