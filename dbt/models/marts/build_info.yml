models:
  - name: build_info
    description: One row that says when this file was built.
    data_tests:
      - same_total:
          name: one_build
          description: The file holds one build.
          arguments:
            total: count(*)
            parent: stg_build
            parent_total: greatest(count(distinct fingerprint), 1)
    columns:
      - {name: built_at, description: "{{ doc('built_at') }}"}
      - {name: built_with, description: "{{ doc('built_with') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}
      - {name: age, description: "How long ago that is."}
