-- A slice's `staging.covered_days`: the days of the files that hold its accounts, with or without its traffic.
-- They end with the coverage of its campaigns, which other campaigns' files do not extend.
-- input rows: The slice's rows of `performance`.
with accounts as (
    select distinct source, advertiser from inputs.rows
    where in_main_channel
),

source_ends as (
    select
        c.source,
        max(c.last_day) as last_day
    from alerting.campaign_coverage as c
    semi join inputs.rows as r
        on
            c.source = r.source and c.advertiser is not distinct from r.advertiser
            and c.campaign is not distinct from r.campaign
    group by c.source
),

files as (
    select p.load_id, p.source
    from performance as p
    semi join accounts as a on p.source = a.source and p.advertiser is not distinct from a.advertiser
)

select distinct d.load_id, d.source, d.week, d.covered_day, true as in_main_channel
from staging.covered_days as d
left join source_ends as e on d.source = e.source
semi join files as f on d.load_id = f.load_id and d.source = f.source
where e.last_day is null or d.covered_day <= e.last_day
