-- The slices of some loads that no replacement names. `dimensions` lists a slice's NAME=VALUE for each dimension that
-- its load has, the source first. A slice with only hidden terms is here too, with no rows.
-- grain: slice_id
-- input slice_totals: the step slice_totals
-- input loads: each load's load_id, platform, report_kind and dimension_names
-- input replacements: those loads' rows of stored.replacements
with slices as (
    select
        load_id,
        source,
        week,
        period_start,
        period_end,
        advertiser,
        campaign,
        segment,
        channel,
        max(currency) as currency,
        cast(coalesce(sum(row_count) filter (where aside is null), 0) as bigint) as row_count,
        cast(coalesce(sum(impressions) filter (where aside is null), 0) as bigint) as impressions,
        sum(cost) filter (where aside is null) as cost,
        (load_id, source, period_start, period_end, advertiser, campaign, segment) as slice_id
    from inputs.slice_totals
    where
        aside is null or (aside = 'hidden' and (period_start is not null or campaign is not null))
    group by all
),

replaced as (
    select (load_id, source, period_start, period_end, advertiser, campaign, segment) as slice_id
    from inputs.replacements
)

select
    slices.* exclude (channel),
    coalesce(slices.channel, default_channel(loads.platform, slices.source)) as channel,
    loads.report_kind,
    [
        'source=' || slices.source,
        'platform=' || ad_platform(loads.platform),
        'advertiser=' || coalesce(slices.advertiser, ''),
        'campaign=' || coalesce(slices.campaign, '')
    ] || coalesce(string_split(slices.segment, chr(31)), []) as pairs,
    list_filter(pairs, lambda pair: list_contains(loads.dimension_names, split_part(pair, '=', 1)))  -- noqa: RF02
        as dimensions,
    list_transform(dimensions, lambda pair: split_part(pair, '=', 1)) as dimension_names  -- noqa: RF02
from slices
inner join inputs.loads as loads on slices.load_id = loads.load_id
anti join replaced on slices.slice_id is not distinct from replaced.slice_id
