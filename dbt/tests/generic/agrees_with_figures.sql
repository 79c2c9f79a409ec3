{# The wide and the long form of the figures hold the same numbers. #}
{% test agrees_with_figures(model) %}
with wide as (
    unpivot (
        select ticker, year, columns(* exclude (ticker, year))::double
        from (select ticker, year, figures.* from {{ model }})
    ) on columns(* exclude (ticker, year))
),

long as (
    select ticker, year, name, value from {{ ref('stg_figures') }} where value is not null
)

select ticker, year, name
from wide full join long using (ticker, year, name)
where (abs(wide.value - long.value) <= 1e-6 + 1e-12 * abs(long.value)) is not true
{% endtest %}
