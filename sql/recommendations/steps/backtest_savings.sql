-- What each rule would have saved: the next week's cost of the traffic that it flagged, less its allowable cost.
-- Rule 6 applies each suggested bid, where the others pause the traffic.
-- input traffic: backtest_traffic
-- input cuts: the rows of it that the recommendations flagged
with traffic as (
    select
        *,
        max_allowable_cost(1, past_order_value, target_cpa, target_roas) as allowable_cpa
    from inputs.traffic
    where week >= $first_week
),

rules as (
    select * from (
        values
            (1, 'recommendations'),
            (2, '10 clicks, no conversion'),
            (3, 'cost of 2 target CPAs, no conversion'),
            (4, 'CPA over twice the target'),
            (5, 'pause everything'),
            (6, 'recommendations, at the suggested bids')
    ) as listed (rule_number, rule)
),

flagged as (
    select
        r.rule_number, c.cost, c.conversions,
        max_allowable_cost(c.conversions, c.conversion_value, c.target_cpa, c.target_roas) as allowable_cost,
        if(r.rule_number = 6, c.bid_ratio, 0) as bid_ratio
    from inputs.cuts as c
    inner join rules as r on r.rule_number in (1, 6)
    union all
    select
        r.rule_number, t.cost, t.conversions,
        max_allowable_cost(t.conversions, t.conversion_value, t.target_cpa, t.target_roas) as allowable_cost,
        0 as bid_ratio
    from traffic as t
    inner join rules as r
        on case r.rule_number
            when 2 then t.past_clicks >= 10 and t.past_conversions < 0.5
            when 3 then t.past_cost >= 2 * t.allowable_cpa and t.past_conversions < 0.5
            when 4 then t.past_cost >= 2 * t.allowable_cpa * greatest(t.past_conversions, 1)
            else r.rule_number = 5
        end
)

select
    r.rule,
    round(coalesce(sum(f.cost), 0), 2) as flagged_cost,
    round(coalesce(sum(f.conversions), 0), 2) as flagged_conversions,
    round(coalesce(sum(bid_cut_gain(f.cost, f.allowable_cost, f.bid_ratio)), 0), 2) as saving
from rules as r
left join flagged as f on r.rule_number = f.rule_number
group by r.rule_number, r.rule
order by r.rule_number
