# `weeks` is small and these checks compare one week with others, so they always read all of it.
name: weeks
meta:
  table: weeks
  weeks: all
expectations:
  - type: unexpected_rows_expectation
    severity: warning
    description: Impressions a day are in line with the weeks before.
    notes: If no campaign or season explains it, look for a file that is missing or was added twice.
    meta:
      name: volume_shift
      problem: Impressions a day jumped or collapsed against the four weeks before.
    kwargs:
      unexpected_rows_query: |
        with daily as (
            select
                week,
                impressions / days_covered as impressions_a_day,
                median(impressions / days_covered) over (order by week rows between 4 preceding and 1 preceding) as usual
            from {batch}
            where days_covered > 0
        )

        select week, round(impressions_a_day) as impressions_a_day, round(usual) as usual
        from daily
        cross join settings
        where (impressions_a_day > usual * checks_volume_factor or impressions_a_day * checks_volume_factor < usual)
            and abs(impressions_a_day - usual) >= 10

  - type: unexpected_rows_expectation
    severity: warning
    description: Clicks a day show no spike.
    notes: If no campaign or season explains it, look in `movers` for the terms, and for invalid clicks.
    meta:
      name: click_spike
      problem: Clicks a day spiked against the four weeks before.
    kwargs:
      unexpected_rows_query: |
        with expected as (
            select
                week,
                clicks,
                days_covered * median(clicks / days_covered)
                over (order by week rows between 4 preceding and 1 preceding) as usual
            from {batch}
            where days_covered > 0
        )

        select week, clicks, round(usual) as usual
        from expected
        cross join settings
        -- The difference of square roots, doubled, is a count's distance from its mean in standard deviations.
        where clicks > usual * checks_click_factor and 2 * (sqrt(clicks) - sqrt(usual)) > 5

  - type: unexpected_rows_expectation
    severity: warning
    description: The overall CTR is in line with the weeks before.
    notes: See whether the export's kind, filters or networks changed. The report splits the change by cause.
    meta:
      name: ctr_shift
      problem: The overall CTR shifted suddenly against the four weeks before.
    kwargs:
      unexpected_rows_query: |
        with rates as (
            select
                week,
                impressions,
                clicks / impressions as ctr,
                median(clicks / impressions) over earlier as usual,
                sum(impressions) over earlier as earlier_impressions
            from {batch}
            where impressions > 0 and clicks >= 0
            window earlier as (order by week rows between 4 preceding and 1 preceding)
        )

        select week, round(ctr, 5) as ctr, round(usual, 5) as usual
        from rates
        cross join settings
        where (ctr > usual * checks_ctr_factor or ctr * checks_ctr_factor < usual)
            and 2 * abs(sqrt(ctr) - sqrt(usual)) > 4 * sqrt(1 / impressions + 1 / earlier_impressions)

  - type: unexpected_rows_expectation
    severity: warning
    description: The data is recent.
    notes: If newer data exists, load it.
    meta:
      name: stale_data
      problem: The newest week of data is that of {newest_week}.
    kwargs:
      unexpected_rows_query: |
        select max(week) as newest_week, current_date - (max(week) + 6) as days_since
        from {batch}
        cross join settings
        having current_date - (max(week) + 6) > max(checks_stale_days)

  - type: unexpected_rows_expectation
    severity: warning
    description: No week is missing between the first and the last.
    notes: Load an export for each. Until then the week after a gap has no predictions by the paper's methods.
    meta:
      name: missing_weeks
      problem: There is a gap in the data.
    kwargs:
      unexpected_rows_query: |
        with calendar as (
            select cast(unnest(generate_series(min(week), max(week), interval 7 days)) as date) as week from {batch}
        )

        select week from calendar
        except
        select week from {batch} where days_covered > 0

  - type: unexpected_rows_expectation
    severity: warning
    description: Every source covers all seven days of each week that it is active in.
    notes: That is normal for the first and the last week. The report uses complete weeks only.
    meta:
      name: partial_weeks
      problem: Some days have no data.
    kwargs:
      unexpected_rows_query: |
        select week, days_covered
        from {batch}
        where week is not null and complete is not true

  - type: unexpected_rows_expectation
    severity: warning
    description: No source drops out from one week to the next.
    notes: Unless it has ended, load its export. Until then the totals leave it out.
    meta:
      name: missing_source
      problem: A week has no data from {source}, which the week before had.
    kwargs:
      unexpected_rows_query: |
        select weeks.week, before.source
        from {batch} as weeks
        inner join staging.week_totals as before on before.week = weeks.week - 7 and before.in_main_channel
        except
        select week, source from staging.week_totals
