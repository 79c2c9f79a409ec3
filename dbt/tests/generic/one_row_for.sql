{# No two rows have the same key. #}
{% test one_row_for(model, key) %}
select {{ key }} from {{ model }} group by all having count(*) > 1
{% endtest %}
