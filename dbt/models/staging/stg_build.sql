select
    built_at,
    built_with,
    fingerprint
from {{ source('store', 'build') }}
