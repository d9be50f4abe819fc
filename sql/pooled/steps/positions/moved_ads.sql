-- The clicked ads that were seen in several of the first $max_position positions: only they identify the biases.
-- The $size with most clicks are kept.
with cells as (
    select
        term_id,
        coalesce(advertiser, '') as advertiser,
        coalesce(ad, '') || '|' || coalesce(match_type, 'exact') as variant,
        position,
        cast(sum(impressions) as double) as impressions,
        cast(sum(clicks) as double) as clicks
    from pooled.ad_totals
    where position between 1 and $max_position and impressions > 0
    group by all
),

moved as (
    select
        term_id,
        advertiser,
        variant,
        sum(clicks) as ad_clicks
    from cells
    group by term_id, advertiser, variant
    having count(*) > 1 and sum(clicks) > 0
    order by ad_clicks desc, term_id asc, advertiser asc, variant asc
    limit $size
)

select
    stable_hash(cast(cells.term_id as varchar) || '|' || cells.advertiser || '|' || cells.variant) as ad_id,
    cells.position,
    cells.impressions,
    cells.clicks,
    moved.ad_clicks
from cells
inner join moved
    on cells.term_id = moved.term_id and cells.advertiser = moved.advertiser and cells.variant = moved.variant
