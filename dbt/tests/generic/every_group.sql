{# A condition on the aggregates of each group. #}
{% test every_group(model, key, has) %}
select {{ key }} from {{ model }} group by {{ key }} having ({{ has }}) is not true
{% endtest %}
