models:
  - name: answers
    description: >-
      One row for each of your questions and each filing that it was put to, with the latest answer.
    data_tests:
      - one_row_for:
          name: answers_are_unique
          description: A filing has one answer to a question.
          arguments:
            key: ticker, year, accession, name, question
      - every_row:
          name: answers_have_quotes
          description: An answer rests on a quote.
          arguments:
            has: status <> 'answered' or len(quotes) > 0
    columns:
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: year, description: "{{ doc('year') }}"}
      - {name: name, description: "{{ doc('question_name') }}"}
      - {name: question, description: "{{ doc('question') }}"}
      - {name: status, description: "{{ doc('answer_status') }}"}
      - {name: answer, description: "{{ doc('answer') }}"}
      - {name: yes_no, description: "{{ doc('yes_no') }}"}
      - {name: number, description: "{{ doc('number') }}"}
      - {name: unit, description: "{{ doc('answer_unit') }}"}
      - {name: explanation, description: "{{ doc('explanation') }}"}
      - {name: analyst, description: "{{ doc('analyst') }}"}
      - {name: form, description: "{{ doc('form') }}"}
      - {name: accession, description: "{{ doc('accession') }}"}
      - {name: period_end, description: "{{ doc('period_end') }}"}
      - {name: filing_url, description: "{{ doc('filing_url') }}"}
      - {name: claim, description: "{{ doc('claim') }}"}
      - {name: quotes, description: "The filing's own words. evidence has their places."}
