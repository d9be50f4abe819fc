name: evaluation
meta:
  table: evaluation.user_scores
  weeks: changed
expectations:
  - type: unexpected_rows_expectation
    severity: critical
    description: Each added method has at most one prediction for a term in a week.
    notes: Make its model return one row per week and term, and give a model and a file different method names.
    meta:
      name: unique_user_predictions
      problem: The method {method_name} has more than one prediction for a term in a week.
    kwargs:
      unexpected_rows_query: |
        with repeated as (
            select week, method_name, term_id, count(*) as copies
            from {batch}
            group by week, method_name, term_id
            having count(*) > 1
        )

        select repeated.week, repeated.method_name, terms.term, repeated.copies
        from repeated
        left join terms on repeated.term_id = terms.term_id
