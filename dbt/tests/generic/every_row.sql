{# A condition that comes out null fails too. #}
{% test every_row(model, has) %}
select 1 from {{ model }} where ({{ has }}) is not true
{% endtest %}
