select
    make_timestamp(epoch_us(called_at))::date as day,
    run_id,
    model,
    purpose,
    ticker,
    batch,
    count(*) filter (answered) as calls,
    count(*) filter (outcome <> 'ok') as failed_attempts,
    coalesce(sum(input_tokens) filter (answered), 0)::bigint as input_tokens,
    coalesce(sum(cached_tokens) filter (answered), 0)::bigint as cached_tokens,
    coalesce(sum(output_tokens) filter (answered), 0)::bigint as output_tokens,
    sum(cost_usd) as cost_usd,
    count(*) filter (cost_usd is null and outcome <> 'error') as unpriced_calls
from {{ ref('stg_model_calls') }}
group by all
