-- The totals of each source, period, currency and `aside`. Rows with a hidden term stay apart by slice.
-- input slice_totals: the step slice_totals
with slices as (
    select
        *,
        case when aside = 'hidden' then advertiser end as hidden_advertiser,
        case when aside = 'hidden' then campaign end as hidden_campaign,
        case when aside = 'hidden' then segment end as hidden_segment
    from inputs.slice_totals
)

select
    load_id,
    source,
    week,
    period_start,
    period_end,
    currency,
    channel,
    aside,
    case when min(advertiser) = max(advertiser) then min(advertiser) end as advertiser,  -- Null if there are several.
    hidden_campaign as campaign,
    hidden_segment as segment,
    cast(sum(row_count) as bigint) as row_count,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(cost) as cost,
    sum(conversions) as conversions,
    sum(conversion_value) as conversion_value,
    cast(sum(positioned_rows) as bigint) as positioned_rows,
    cast(sum(unclicked_rows) as bigint) as unclicked_rows,
    cast(sum(small_rows) as bigint) as small_rows,
    max(max_impressions) as max_impressions,
    max(max_clicks) as max_clicks
from slices
group by
    load_id, source, week, period_start, period_end, currency, channel, aside,
    hidden_advertiser, hidden_campaign, hidden_segment
order by load_id, source, period_start, period_end, currency, channel, aside, advertiser, campaign, segment
