models:
  - name: stg_build
    description: The one row about this file.
    data_tests:
      - every_row:
          name: build_has_its_time
          description: The file says when the store was read.
          arguments:
            has: built_at is not null and fingerprint <> ''
    columns:
      - {name: built_at, description: "{{ doc('built_at') }}"}
      - {name: built_with, description: "{{ doc('built_with') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}
