# One check for each table that declares a grain, named unique_grain.TABLE.
name: grains
meta:
  table: "*"
  weeks: changed
expectations:
  - type: unexpected_rows_expectation
    severity: critical
    description: "{table} has one row per {grain}."
    notes: Correct the query, or the grain in the header, of {file}.
    meta:
      name: unique_grain
      problem: "{table} has more than one row for the same {grain}."
    kwargs:
      unexpected_rows_query: |
        select {grain}, count(*) as copies
        from {batch}
        group by {grain}
        having count(*) > 1
