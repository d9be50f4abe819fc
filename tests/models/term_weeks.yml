# Unit tests of built-in models, which `ctrwh test` runs in this repository.
term_weeks_names_each_term_and_gives_its_rate:
  model: term_weeks
  inputs:
    rollups.term_sums:
      - {week: 2026-03-02, term_id: 1, impressions: 100, clicks: 10}
      - {week: 2026-03-02, term_id: 2, impressions: 0, clicks: 1}
    terms:
      - {term_id: 1, term: red shoes}
      - {term_id: 2, term: blue shoes}
  tolerance: 0.001
  expected:
    - {week: 2026-03-02, term: red shoes, ctr: 0.1, ctr_low: 0.0607, ctr_high: 0.1604}
    - {week: 2026-03-02, term: blue shoes, ctr: null, ctr_low: null, ctr_high: null}

term_sums_add_only_dated_rows_in_scope:
  model: rollups.term_sums
  inputs:
    staging.rows_in_use:
      - {week: 2026-03-02, term_id: 1, in_scope: true, impressions: 10, clicks: 1, main_cost: 0.5}
      - {week: 2026-03-02, term_id: 1, in_scope: true, impressions: 30, clicks: 2, main_cost: 1.0}
      - {week: 2026-03-02, term_id: 1, in_scope: false, impressions: 500, clicks: 5}
      - {week: null, term_id: 1, in_scope: true, impressions: 700, clicks: 7}
  expected:
    - {week: 2026-03-02, term_id: 1, impressions: 40, clicks: 3, cost: 1.5}
