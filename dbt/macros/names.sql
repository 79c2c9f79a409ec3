{# DuckDB names a database after its file, so a view that named it would break in a renamed copy. #}
{% macro ref(name) %}
    {{ return(builtins.ref(name).include(database=false)) }}
{% endmacro %}

{% macro source(source_name, table_name) %}
    {{ return(builtins.source(source_name, table_name).include(database=false)) }}
{% endmacro %}

{# `staging`, where dbt would write `main_staging`. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}
