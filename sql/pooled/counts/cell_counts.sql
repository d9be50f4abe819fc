-- The counts of each cell, which is a term in one context, in each week, other period or undated export.
-- A week is dated by its first day and another period by its last, so each informs only the weeks after it.
-- kind: by week
-- schema: pooled
-- when: pooled_enabled
with dated as (
    select
        week, term_id, source, advertiser, campaign, ad_group, match_type, device, in_scope, clicked_only,
        impressions, clicks,
        coalesce(week, period_end) as reference_date,
        capped_position(position) as position,
        days_between(period_start, period_end) + 1 as row_days,
        days_between(period_end, coalesce(week, period_end)) - 1 as age,
        first_clicks(clicked_only, clicks) as first_clicks,
        impressions - first_click_impressions(clicked_only, clicks, impressions) as exposure
    from staging.rows_in_use
    where impressions > 0 or clicks > 0
),

weighted as (
    select
        *,
        coalesce(mean_decay(age, row_days, medium_half_life()), 0) as medium_weight,
        coalesce(mean_decay(age, row_days, short_half_life()), 0) as short_weight
    from dated
)

select
    cast(week as date) as week,
    cast(reference_date as date) as reference_date,  -- Null for undated rows.
    cast(term_id as bigint) as term_id,
    cast(context_key(source, advertiser, campaign, ad_group, match_type, device, position) as bigint) as context_id,
    cast(source as varchar) as source,
    cast(advertiser as varchar) as advertiser,
    cast(campaign as varchar) as campaign,
    cast(ad_group as varchar) as ad_group,
    cast(match_type as varchar) as match_type,
    cast(device as varchar) as device,
    cast(position as int) as position,
    cast(in_scope as boolean) as in_scope,
    cast(if(week is null, coalesce(max(row_days), 7), 7) as int) as day_count,  -- The length of the period.
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    cast(sum(exposure) as float) as exposure,  -- Impressions, less those up to the first click of a clicked-only row.
    cast(sum(clicks - first_clicks) as bigint) as events,  -- Clicks, less those first clicks.
    -- These weigh each day by its age on the reference date, under the medium and the short half-life.
    cast(sum(medium_weight * exposure) as float) as medium_exposure,
    cast(sum(medium_weight * (clicks - first_clicks)) as float) as medium_events,
    cast(sum(medium_weight * impressions) as float) as medium_impressions,
    cast(sum(medium_weight * first_clicks) as float) as medium_first_clicks,
    cast(sum(short_weight * exposure) as float) as short_exposure,
    cast(sum(short_weight * (clicks - first_clicks)) as float) as short_events,
    cast(sum(short_weight * impressions) as float) as short_impressions,
    cast(sum(short_weight * first_clicks) as float) as short_first_clicks
from weighted
group by week, reference_date, term_id, source, advertiser, campaign, ad_group, match_type, device, position, in_scope
