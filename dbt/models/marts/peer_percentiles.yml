models:
  - name: peer_percentiles
    description: >-
      Where each figure stands among the companies of the same fiscal year, industry and currency.
    data_tests:
      - every_group:
          name: currencies_are_not_mixed
          description: A group's peers are the filers of one year, industry and currency.
          arguments:
            key: year, name, industry, currency
            has: min(peers) = max(peers) and max(peers) <= count(*)
      - every_row:
          name: percentile_gaps_have_reasons
          description: A percentile is from 0 to 1, or absent with a reason.
          arguments:
            has: if(reason is null, percentile between 0 and 1, percentile is null)
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: year, description: "{{ doc('year') }}"}
      - {name: name, description: "{{ doc('figure_name') }}"}
      - {name: unit, description: "{{ doc('figure_unit') }}"}
      - {name: value, description: "{{ doc('value') }}"}
      - {name: industry, description: "{{ doc('industry') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: peers, description: "How many filers have the figure, this one included."}
      - {name: peer_median, description: "Their median."}
      - {name: percentile, description: "The share of the others with a lower value, from 0 to 1. Higher is not always better."}
      - {name: reason, description: "Why there is no percentile."}
