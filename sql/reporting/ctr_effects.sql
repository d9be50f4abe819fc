-- Each term's part in the change of overall CTR from the previous period. All parts of all terms sum to that change.
-- For the terms shown in both periods, CTR = sum of share x position effect x clickability: a term's share of their
-- impressions, the mean effect of its positions, and its clicks per unit of exposure. A product's change splits at
-- midpoints, d(ab) = d(a) mean(b) + mean(a) d(b), which is applied twice. The other terms, and hidden traffic, count
-- by how far they move a period's CTR from that of the terms shown in both.
-- grain: term_id
-- kind: view
-- schema: reporting
with terms as (
    select
        r.term_id,
        r.term,
        cast(coalesce(sum(r.impressions), 0) as bigint) as impressions,
        coalesce(sum(r.clicks), 0) as clicks,
        sum(r.impressions * coalesce(e.effect, 1)) as exposure,
        cast(coalesce(sum(r.previous_impressions), 0) as bigint) as previous_impressions,
        coalesce(sum(r.previous_clicks), 0) as previous_clicks,
        sum(r.previous_impressions * coalesce(e.effect, 1)) as previous_exposure,
        coalesce(r.term_id is not null and sum(r.impressions) > 0 and sum(r.previous_impressions) > 0, false)
            as is_in_both
    from reporting.period_rows as r
    left join reporting.position_effects as e on r.position = e.position
    where coalesce(r.impressions + r.clicks, r.previous_impressions + r.previous_clicks) > 0
    group by r.term_id, r.term
),

totals as (
    select
        sum(impressions) as all_impressions,
        sum(previous_impressions) as all_previous_impressions,
        sum(impressions) filter (where is_in_both) as common_impressions,
        sum(previous_impressions) filter (where is_in_both) as common_previous_impressions,
        coalesce(
            rate(sum(clicks) filter (where is_in_both), sum(impressions) filter (where is_in_both)),
            rate(sum(previous_clicks), sum(previous_impressions))
        ) as common_ctr,
        coalesce(
            rate(sum(previous_clicks) filter (where is_in_both), sum(previous_impressions) filter (where is_in_both)),
            rate(sum(previous_clicks), sum(previous_impressions))
        ) as common_previous_ctr
    from terms
),

factors as (
    select
        t.term_id, t.term, t.impressions, t.previous_impressions, t.is_in_both,
        rate(t.clicks, t.impressions) as ctr,
        rate(t.previous_clicks, t.previous_impressions) as previous_ctr,
        (s.common_ctr + s.common_previous_ctr) / 2 as mean_ctr,
        rate(t.impressions, s.common_impressions) as share,
        rate(t.previous_impressions, s.common_previous_impressions) as previous_share,
        rate(t.exposure, t.impressions) as bias,
        rate(t.previous_exposure, t.previous_impressions) as previous_bias,
        rate(t.clicks, t.exposure) as clickability,
        rate(t.previous_clicks, t.previous_exposure) as previous_clickability,
        (t.clicks - s.common_ctr * t.impressions) / s.all_impressions as current_offset,
        (t.previous_clicks - s.common_previous_ctr * t.previous_impressions) / s.all_previous_impressions
            as previous_offset
    from terms as t
    inner join totals as s on s.all_impressions > 0 and s.all_previous_impressions > 0
)

select
    term_id,  -- Null for hidden traffic.
    term,
    case
        when is_in_both then 'both' when term_id is null then 'hidden' when previous_impressions = 0 then 'came'
        else 'went'
    end as presence,
    previous_impressions,
    impressions,
    previous_ctr,
    ctr,
    if(is_in_both, (share + previous_share) * (bias + previous_bias) * (clickability - previous_clickability) / 4, 0)
        as from_rate,
    if(is_in_both, (share - previous_share) * ((ctr + previous_ctr) / 2 - mean_ctr), 0) as from_mix,
    if(is_in_both, (share + previous_share) * (bias - previous_bias) * (clickability + previous_clickability) / 4, 0)
        as from_position,
    if(is_in_both, 0, current_offset - previous_offset) as from_turnover
from factors
