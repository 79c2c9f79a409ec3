models:
  - name: stg_model_calls
    description: One row for each attempt at a model call.
    data_tests:
      - one_row_for:
          name: calls_are_unique
          description: No call is counted twice.
          arguments:
            key: call_id
      - every_row:
          name: usage_is_possible
          description: No count or cost is negative, and no more was cached than was sent.
          arguments:
            has: >-
              cached_tokens between 0 and input_tokens and least(output_tokens, cost_usd) >= 0
    columns:
      - {name: call_id, description: "Its number in the log."}
      - {name: called_at, description: "When it was made."}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: purpose, description: "{{ doc('purpose') }}"}
      - {name: ticker, description: "{{ doc('call_ticker') }}"}
      - {name: year, description: "The fiscal year, where it was about one filing."}
      - {name: outcome, description: "ok, cut_off, refused, invalid, unread, error or abandoned."}
      - {name: answered, description: "Whether a reply came, usable or not."}
      - {name: batch, description: "{{ doc('batch') }}"}
      - {name: input_tokens, description: "{{ doc('input_tokens') }}"}
      - {name: cached_tokens, description: "{{ doc('cached_tokens') }}"}
      - {name: output_tokens, description: "{{ doc('output_tokens') }}"}
      - {name: cost_usd, description: "In dollars. Null if the price is unknown or the call was abandoned."}
      - {name: seconds, description: "How long it took."}
