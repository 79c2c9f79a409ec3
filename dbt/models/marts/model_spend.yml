models:
  - name: model_spend
    description: Model calls, tokens and cost by day, run, model, purpose and company.
    data_tests:
      - same_total:
          name: spend_adds_up
          description: The spend is that of the calls in the log.
          arguments:
            total: sum(cost_usd)
            parent: stg_model_calls
            parent_total: sum(cost_usd)
    columns:
      - {name: day, description: "The day, in UTC."}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: purpose, description: "{{ doc('purpose') }}"}
      - {name: ticker, description: "{{ doc('call_ticker') }}"}
      - {name: batch, description: "{{ doc('batch') }}"}
      - {name: calls, description: "Calls that were answered, usably or not."}
      - {name: failed_attempts, description: "Attempts that gave no usable answer."}
      - {name: input_tokens, description: "{{ doc('input_tokens') }}"}
      - {name: cached_tokens, description: "{{ doc('cached_tokens') }}"}
      - {name: output_tokens, description: "{{ doc('output_tokens') }}"}
      - {name: cost_usd, description: "In dollars, without the unpriced calls."}
      - {name: unpriced_calls, description: "Calls whose cost is unknown, as the model has no price or the call was abandoned."}
