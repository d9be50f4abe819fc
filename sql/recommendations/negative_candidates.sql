-- Each negative that would block a row of traffic, with the probability that the row exceeds its allowable cost.
-- grain: row_id, negative, match_type, priority
-- kind: inline
-- schema: recommend
with by_phrase as (
    select
        t.row_id, t.term, w.negative, w.match_type, w.is_supported, w.significance, p.total_conversions,
        p.total_expected,
        -- Traffic that converts nearly as usual and only costs too much is a matter for its keyword's bid.
        sum(if(
            w.multiplier < 0.8 and w.multiplier * t.baseline_rate * t.max_allowable_cpa * t.clicks < t.cost,
            w.posterior, 0
        )) as probability,
        sum(w.posterior * w.multiplier * t.baseline_rate) as conversion_rate
    from recommend.wasteful_phrases as w
    inner join recommend.phrase_terms as p
        on w.account_id = p.account_id and w.negative = p.negative and w.match_type = p.match_type
    inner join recommend.traffic as t on p.row_id = t.row_id
    group by all
)

select
    p.row_id,
    if(k.is_fallback, p.term, p.negative) as negative,
    if(k.is_fallback, 'exact', p.match_type) as match_type,
    if(k.is_fallback, -1 / (1 + p.significance), p.significance) as priority,  -- The highest is used.
    if(k.is_fallback, 0.5, 0) as min_cost,  -- Of its mature clicks in the ad group, in conversions at the target.
    p.probability,
    p.conversion_rate,
    'In all ad groups, ' || if(p.match_type = 'exact', 'the term', 'searches with "' || p.negative || '"') || ' had '
    || format_quantity(p.total_conversions, 'conversion') || ' where ' || printf('%,.0f', p.total_expected)
    || ' would be usual.' as evidence
from by_phrase as p
-- Where a phrase cannot be blocked, its costly terms still can.
inner join (values (false), (true)) as k (is_fallback) on if(k.is_fallback, p.match_type = 'phrase', p.is_supported)
union all
-- Terms that convert at half the account's rate or less, by their estimate, scaled up for their immature clicks.
select
    t.row_id,
    t.term as negative,
    'exact' as match_type,
    -2 as priority,
    3 + 2 * t.conversions as min_cost,
    gamma_cdf(
        rate(t.cost * t.mature_clicks, t.clicks * t.clicks * t.conversion_rate * t.max_allowable_cpa),
        t.posterior_shape
    ) as probability,
    t.conversion_rate * rate(t.clicks, t.mature_clicks) as conversion_rate,
    'Its estimated conversion rate is ' || printf('%.1f%%', 100 * t.conversion_rate) || ', against the account''s '
    || printf('%.1f%%', 100 * a.conversion_rate) || '.' as evidence
from recommend.traffic as t
inner join recommend.accounts as a on t.account_id = a.account_id
where
    t.report_kind = 'search_terms' and t.mature_clicks > 0 and not t.is_brand
    and t.conversion_rate <= a.conversion_rate / 2
