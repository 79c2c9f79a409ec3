select
    id as call_id,
    time as called_at,
    run_id,
    model,
    purpose,
    ticker,
    year,
    outcome,
    outcome not in ('error', 'abandoned') as answered,
    batch,
    input_tokens,
    cached_tokens,
    output_tokens,
    cost_usd,
    seconds
from {{ source('store', 'model_calls') }}
