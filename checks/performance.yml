name: performance
meta:
  table: performance
  weeks: changed
expectations:
  - type: unexpected_rows_expectation
    severity: critical
    description: Impressions and clicks are never negative or missing.
    notes: Withdraw the file with `ctrwh unload LOAD_ID`, and load a corrected one.
    meta:
      name: negative_counts
      problem: Impressions or clicks are negative or missing.
    kwargs:
      unexpected_rows_query: |
        select week, load_id, term, impressions, clicks
        from {batch}
        where (impressions >= 0 and clicks >= 0) is not true

  - type: unexpected_rows_expectation
    severity: critical
    description: The clicks and impressions in scope add up to the same in the loaded rows and in the terms' sums.
    notes: The rollups do not match the loaded rows. Run `ctrwh build --full`; if it fails too, report this as a fault.
    meta:
      name: conserved_totals
      problem: Clicks or impressions were lost or counted twice in the terms' weekly sums.
    kwargs:
      unexpected_rows_query: |
        with loaded as (
            select week, sum(impressions) as impressions, sum(clicks) as clicks
            from {batch}
            where in_scope and week is not null
            group by week
        ),

        rolled_up as (
            select week, sum(impressions) as impressions, sum(clicks) as clicks
            from rollups.term_sums
            group by week
        )

        select
            week,
            loaded.impressions as loaded_impressions,
            rolled_up.impressions,
            loaded.clicks as loaded_clicks,
            rolled_up.clicks
        from loaded
        full join rolled_up using (week)
        where coalesce(loaded.impressions, 0) != coalesce(rolled_up.impressions, 0)
            or coalesce(loaded.clicks, 0) != coalesce(rolled_up.clicks, 0)

  - type: unexpected_rows_expectation
    severity: critical
    description: Method 11 learns from every impression of each week.
    notes: Run `ctrwh build --full`. If it fails too, set pooled.enabled to false and report this as a fault.
    meta:
      name: conserved_evidence
      problem: Impressions were lost or counted twice on the way to method 11.
    kwargs:
      unexpected_rows_query: |
        with both_sides as (
            select week, impressions as loaded, 0 as learned from {batch} where in_main_channel
            union all
            select week, 0, impressions from pooled.cell_counts
        )

        select week, sum(loaded) as loaded_impressions, sum(learned) as learned_impressions
        from both_sides
        where week is not null and (select pooled_enabled from settings)
        group by week
        having sum(loaded) != sum(learned)

  - type: unexpected_rows_expectation
    severity: critical
    description: Every loaded term is in `terms`, under an id that no other text has.
    notes: >-
      Two texts with one id would be counted as one term. Change or remove one of them in its file,
      `ctrwh unload LOAD_ID`, and load the file again.
    meta:
      name: shared_term_id
      problem: A term's id stands for another text in `terms`, or for none.
    kwargs:
      unexpected_rows_query: |
        select loaded.week, loaded.load_id, loaded.term_id, loaded.term, terms.term as known_as
        from {batch} as loaded
        left join terms on loaded.term_id = terms.term_id
        where loaded.in_main_channel and loaded.term is distinct from terms.term

  - type: unexpected_rows_expectation
    severity: warning
    description: No row has more clicks than impressions.
    notes: >-
      A few are normal, as platforms count the two separately. If there are many, see whether the columns were swapped.
    meta:
      name: clicks_above_impressions
      problem: Some rows have more clicks than impressions.
    kwargs:
      unexpected_rows_query: |
        select week, load_id, term, impressions, clicks
        from {batch}
        where clicks > impressions
