{# Reshaping has lost nothing and counted nothing twice. #}
{% test same_total(model, total, parent, parent_total) %}
select 1
where (select {{ total }} from {{ model }})
    is distinct from (select {{ parent_total }} from {{ ref(parent) }})
{% endtest %}
