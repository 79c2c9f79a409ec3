select *, now() - built_at as age from {{ ref('stg_build') }}
