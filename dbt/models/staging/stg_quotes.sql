select
    ticker,
    claim,
    quote,
    filing_year,
    accession,
    item,
    url,
    document,
    start as start_offset,
    "end" as end_offset
from {{ source('store', 'quotes') }}
