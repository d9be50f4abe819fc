-- The period's measures by campaign, source, advertiser and device, by cost descending.
-- Each dimension sums to the account.
-- grain: dimension, name, advertiser, is_hidden
-- kind: view
-- schema: reporting
with cells as (
    select
        source, advertiser, campaign, device, term_id is null as has_no_term,
        sum(impressions) as impressions, sum(clicks) as clicks, sum(cost) as cost, sum(conversions) as conversions,
        sum(conversion_value) as conversion_value, sum(previous_impressions) as previous_impressions,
        sum(previous_clicks) as previous_clicks,
        sum(previous_cost) as previous_cost, sum(previous_conversions) as previous_conversions,
        sum(previous_conversion_value) as previous_conversion_value
    from reporting.period_rows
    -- Rows that lack a measure are summed apart, for `ratio_of_sums`.
    group by
        source, advertiser, campaign, device, term_id is null, is_current, coalesce(cost, previous_cost) is null,
        coalesce(conversions, previous_conversions) is null,
        coalesce(conversion_value, previous_conversion_value) is null
),

members as (
    select
        c.*,
        d.dimension,
        case d.dimension
            when 'campaign' then c.campaign when 'source' then c.source when 'device' then c.device else c.advertiser
        end as member_name,
        if(d.dimension = 'campaign' and not c.has_no_term, c.advertiser, null) as campaign_advertiser,
        c.has_no_term and d.dimension in ('campaign', 'device') as is_hidden
    from cells as c
    cross join (values ('campaign'), ('source'), ('advertiser'), ('device')) as d (dimension)
)

select
    c.dimension,  -- campaign, source, advertiser or device.
    c.member_name as name,  -- Null where the rows do not say.
    c.campaign_advertiser as advertiser,  -- Of a campaign.
    c.is_hidden,  -- Traffic whose terms the platform withholds.
    cast(coalesce(sum(c.impressions), 0) as bigint) as impressions,
    cast(coalesce(sum(c.clicks), 0) as bigint) as clicks,
    ratio_of_sums(c.clicks, c.impressions) as ctr,
    sum(c.cost) as cost,
    sum(c.conversions) as conversions,
    sum(c.conversion_value) as conversion_value,
    ratio_of_sums(c.cost, c.clicks) as cpc,
    ratio_of_sums(c.conversions, c.clicks) as conversion_rate,
    ratio_of_sums(c.cost, c.conversions) as cpa,
    ratio_of_sums(c.conversion_value, c.cost) as roas,
    cast(sum(c.previous_clicks) as bigint) as previous_clicks,
    ratio_of_sums(c.previous_clicks, c.previous_impressions) as previous_ctr,
    sum(c.previous_cost) as previous_cost,
    ratio_of_sums(c.previous_cost, c.previous_conversions) as previous_cpa,
    ratio_of_sums(c.previous_conversion_value, c.previous_cost) as previous_roas
from members as c
group by c.dimension, c.member_name, c.campaign_advertiser, c.is_hidden
order by
    c.dimension asc, c.is_hidden asc, round(coalesce(sum(c.cost), 0), 6) desc, coalesce(sum(c.clicks), 0) desc,
    c.member_name asc, c.campaign_advertiser asc
