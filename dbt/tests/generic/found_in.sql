{# Each row has its parent, and a null in its key matches a null. #}
{% test found_in(model, parent, key) %}
select {{ key }} from {{ model }}
except
select {{ key }} from {{ ref(parent) }}
{% endtest %}
