-- A key that is equal where two loads may hold the same traffic. The platform, the account, the campaign and the
-- segment are each part of it only if every load of the source and report kind has them.
-- grain: load_id, source, advertiser, campaign, segment
-- input ranked_periods: the step ranked_periods
with files as (
    select distinct
        load_id,
        source,
        concat_ws(chr(31), source, report_kind, file_channel) as report,
        ad_platform(platform) as platform,
        coalesce(segment_names, '') as segment_names
    from inputs.ranked_periods
),

campaigns as (
    select
        listed.*,
        files.report,
        files.platform,
        files.segment_names,
        count(files.platform) over per_load as platform_count,
        count(listed.advertiser) over per_load as advertiser_count,
        count(listed.campaign) over per_load as campaign_count
    from stored.load_campaigns as listed
    inner join files on listed.load_id = files.load_id and listed.source = files.source
    window per_load as (partition by listed.load_id, listed.source)
)

select
    load_id,
    source,
    advertiser,
    campaign,
    segment,
    stable_hash(concat_ws(
        chr(31),
        report,
        case when min(platform_count) over per_report > 0 then platform end,
        case when min(advertiser_count) over per_report > 0 then coalesce(advertiser, '') end,
        case when min(campaign_count) over per_report > 0 then coalesce(campaign, '') end,
        case when min(segment_names) over per_report = max(segment_names) over per_report then segment end
    )) as campaign_key
from campaigns
window per_report as (partition by report)
