name: tieout
profile: tieout
require-dbt-version: ">=1.10.5"

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

models:
  tieout:
    # Views on the file's own tables, so that a refresh loads what changed and rebuilds nothing.
    +materialized: view
    +persist_docs: {relation: true, columns: true}
    staging:
      +schema: staging

data_tests:
  # An error would skip the models after it, and the warehouse must mirror the store regardless.
  +severity: warn
