-- The weeks that have data, their totals, and how much of each is covered. Organic rows count only without paid ones.
-- grain: week
-- kind: table
with active as (
    select distinct
        week,
        load_id,
        source
    from staging.week_totals
    where in_main_channel
),

covered as (
    select distinct
        load_days.week,
        load_days.source,
        load_days.covered_day
    from stored.load_days as load_days
    inner join active
        on load_days.week = active.week and load_days.load_id = active.load_id and load_days.source = active.source
),

by_source as (
    select
        week,
        count(*) as days_covered
    from covered
    group by week, source
),

min_coverage as (
    select
        week,
        count(*) as sources,
        min(days_covered) as days_covered
    from by_source
    group by week
),

coverage as (
    select
        week,
        count(distinct covered_day) as days_covered
    from covered
    group by week
),

totals as (
    select
        week,
        sum(impressions) as impressions,
        sum(clicks) as clicks,
        sum(main_cost) as cost,
        sum(conversions) as conversions,
        sum(main_conversion_value) as conversion_value,
        sum(case when in_scope then impressions else 0 end) as scope_impressions,
        sum(case when in_scope then clicks else 0 end) as scope_clicks
    from staging.week_totals
    where in_main_channel
    group by week
)

select
    totals.week,  -- First day of the week.
    cast(coverage.days_covered as int) as days_covered,  -- Days that at least one source covers.
    min_coverage.days_covered = 7 as complete,  -- Whether every source active in the week covers all seven days.
    cast(min_coverage.sources as int) as sources,  -- How many sources are active.
    cast(totals.impressions as bigint) as impressions,  -- Of all rows.
    cast(totals.clicks as bigint) as clicks,  -- Of all rows.
    round(totals.cost, 6) as cost,  -- In the reporting currency.
    round(totals.conversions, 6) as conversions,  -- Null where none are loaded.
    cast(totals.scope_impressions as bigint) as scope_impressions,  -- Of the rows in scope.
    cast(totals.scope_clicks as bigint) as scope_clicks,  -- Of the rows in scope.
    round(totals.conversion_value, 6) as conversion_value  -- In the reporting currency.
from totals
inner join coverage on totals.week = coverage.week
inner join min_coverage on totals.week = min_coverage.week
