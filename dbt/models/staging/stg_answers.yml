models:
  - name: stg_answers
    description: One row for each question and filing.
    data_tests:
      - every_row:
          name: only_answered_has_an_answer
          description: An answer that was withheld or not given has no value.
          arguments:
            has: (answer is not null) = (status = 'answered')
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
