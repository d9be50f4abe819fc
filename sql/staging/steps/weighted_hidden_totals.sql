-- The hidden totals of the report kinds in `performance`, each with the `weight` by which it is in use.
-- input derived_totals: rows as in stored.hidden_totals, for the loads that were stored without them
with hidden as (
    select * from stored.hidden_totals
    union all
    select * from inputs.derived_totals
),

-- Adding the row count keeps a share defined where there are no impressions.
period_shares as (
    select
        load_id,
        source,
        period_start,
        period_end,
        sum(case when status = 'main' then impressions + row_count else 0 end) as size_in_use,
        sum(impressions + row_count) as total_size
    from staging.period_totals
    group by all
),

load_shares as (
    select load_id, source, sum(size_in_use) / sum(total_size) as share from period_shares
    group by all
),

files as (
    select distinct load_id, source, file_channel from staging.load_weeks
    where is_main_report
),

latest_loads as (
    select covered.source, covered.covered_day, max(covered.load_id) as load_id
    from stored.load_days as covered
    inner join files on covered.load_id = files.load_id and covered.source = files.source
    group by all
),

weighted as (
    select
        hidden.* exclude (channel),
        coalesce(hidden.channel, files.file_channel) as channel,
        cast(case
            when hidden.is_whole_file then load_shares.share
            when hidden.origin = 'rows' then 1
            when periods.load_id is not null then periods.size_in_use / periods.total_size
            -- On a day with only hidden traffic, a total is superseded if a later file replaced any rows of its own.
            when load_shares.share < 1 and latest_loads.load_id > hidden.load_id then 0
            else 1
        end as double) as share
    from hidden
    inner join files on hidden.load_id = files.load_id and hidden.source = files.source
    inner join load_shares on hidden.load_id = load_shares.load_id and hidden.source = load_shares.source
    left join period_shares as periods
        on
            hidden.load_id = periods.load_id
            and hidden.source = periods.source
            and hidden.period_start is not distinct from periods.period_start
            and hidden.period_end is not distinct from periods.period_end
    left join latest_loads on hidden.source = latest_loads.source and hidden.period_start = latest_loads.covered_day
    anti join staging.superseded_slices as superseded
        on
            hidden.origin = 'rows'
            and hidden.load_id = superseded.load_id
            and hidden.source = superseded.source
            and hidden.period_start is not distinct from superseded.period_start
            and hidden.period_end is not distinct from superseded.period_end
            and hidden.advertiser is not distinct from superseded.advertiser
            and hidden.campaign is not distinct from superseded.campaign
            and hidden.segment is not distinct from superseded.segment
)

select
    *,  -- noqa: AM04
    -- Where several files each list a part of one account, each one's remainder holds the others' rows.
    case
        when
            origin = 'remainder'
            and sum(share) over (partition by source, origin, advertiser, period_start, period_end) > 1.5 then 0
        else share
    end as weight
from weighted
