tieout:
  target: draft
  outputs:
    draft:
      type: duckdb
      path: "{{ var('warehouse', ':memory:') }}"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        autoload_known_extensions: false
        memory_limit: 512MB
        storage_compatibility_version: v1.2.0
