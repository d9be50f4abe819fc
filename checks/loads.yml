name: loads
meta:
  table: loads
expectations:
  - type: unexpected_rows_expectation
    severity: critical
    description: Each load's rows, in use or superseded, add up to the totals that were recorded when it was loaded.
    notes: >-
      Run `ctrwh build --full`. If it fails too, data/ has changed: restore it from a backup, or
      `ctrwh unload LOAD_ID` and load the file again.
    meta:
      name: recorded_totals
      problem: The warehouse does not hold the rows of load {load_id} as they were loaded.
    kwargs:
      unexpected_rows_query: |
        with recorded as (
            select load_id, file, row_count, impressions, clicks, costs.cost
            from {batch}
            left join (select load_id, sum(cost) as cost from staging.load_weeks group by load_id) as costs using (load_id)
            where kind = 'performance' and not unloaded
        ),

        parts as (
            select load_id, count(*) as row_count, sum(impressions) as impressions, sum(clicks) as clicks, sum(cost) as cost
            from performance
            group by load_id
            union all
            select load_id, row_count, impressions, clicks, cost from staging.period_totals where status <> 'main'
        ),

        built as (
            select load_id, sum(row_count) as row_count, sum(impressions) as impressions, sum(clicks) as clicks, sum(cost) as cost
            from parts
            group by load_id
        )

        select
            load_id,
            recorded.file,
            recorded.row_count as recorded_rows,
            built.row_count,
            recorded.impressions as recorded_impressions,
            built.impressions,
            recorded.clicks as recorded_clicks,
            built.clicks,
            recorded.cost as recorded_cost,
            built.cost
        from recorded
        full join built using (load_id)
        where recorded.row_count is distinct from built.row_count
            or recorded.impressions is distinct from built.impressions
            or recorded.clicks is distinct from built.clicks
            or abs(coalesce(recorded.cost, 0) - coalesce(built.cost, 0)) > 0.005 + 1e-9 * abs(coalesce(recorded.cost, 0))
