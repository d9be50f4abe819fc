-- The last day that the files in use cover for each campaign, with or without its traffic.
-- A later file that shares any campaign with a campaign's last file continues that file, so the campaign was paused.
-- So does a later file whose campaigns all start afterwards. Otherwise the campaign's data end with its last file.
-- grain: source, advertiser, campaign
-- kind: inline
-- schema: alerting
with load_ends as (
    select
        load_id,
        source,
        max(covered_day) as load_end,
        max(max(covered_day)) over (partition by source) as source_last_day
    from staging.covered_days
    where in_main_channel
    group by load_id, source
),

-- A 7-day export that starts on another weekday may end after the week that it is recorded as covering.
campaign_rows as (
    select
        p.load_id, p.source, p.advertiser, p.campaign,
        min(p.period_start) as first_day,
        greatest(e.load_end, max(max(p.period_end)) over (partition by p.load_id, p.source)) as load_end,
        greatest(e.source_last_day, max(max(p.period_end)) over (partition by p.source)) as source_last_day
    from performance as p
    inner join load_ends as e on p.load_id = e.load_id and p.source = e.source
    where p.in_main_channel
    group by p.load_id, p.source, p.advertiser, p.campaign, e.load_end, e.source_last_day
),

campaign_loads as (
    select
        *,
        max(load_end) over (partition by source, advertiser, campaign) as campaign_end
    from campaign_rows
),

continued_loads as (
    select
        *,
        max(campaign_end) over (partition by load_id, source, advertiser) as continued_end
    from campaign_loads
),

campaigns as (
    select
        source, advertiser, campaign, source_last_day,
        min(first_day) as first_day,
        max(if(load_end = campaign_end, continued_end, null)) as last_day
    from continued_loads
    group by source, advertiser, campaign, source_last_day
)

select
    source,
    advertiser,
    campaign,
    if(
        min(if(last_day = source_last_day, first_day, null)) over (partition by source) <= last_day,
        last_day, source_last_day
    ) as last_day,
    source_last_day
from campaigns
