-- One test for each subject, week and metric with enough traffic: an observed amount, its expected value, and their
-- z-score under the lowest plausible variance. `alerting.tests` rescales that by the observed variance.
-- grain: week, metric, level, subject_id
-- kind: by week
-- schema: alerting
with expectations as (
    select * from alerting.expectations
),

-- Conversions that are late or untracked lower every subject's rate alike, which is no alert on any of them.
conversion_factors as (
    select
        week,
        least(ratio_of_sums(conversions, baseline_conversions), 1) as factor
    from expectations
    where level = 0
    group by week
),

amounts as (
    select
        e.*,
        m.metric,
        m.metric = 'cost' and e.baseline_clicks < 5 as is_new,
        case m.metric
            when 'ctr' then e.clicks when 'conversion_rate' then e.conversions when 'impressions' then e.impressions
            else coalesce(e.cost, 0)
        end as amount,
        case m.metric
            when 'ctr' then e.ctr_clicks when 'cpc' then e.clicks * e.baseline_cpc when 'cost' then e.baseline_cost
            when 'conversion_rate' then e.baseline_conversions * f.factor else e.baseline_impressions
        end as expected_amount,
        round(case m.metric
            when 'ctr' then e.ctr_clicks when 'conversion_rate' then e.baseline_conversions * f.factor
            when 'impressions' then e.baseline_impressions / 50 else e.baseline_clicks
        end, 6) as size
    from expectations as e
    inner join conversion_factors as f on e.week = f.week
    cross join (values ('ctr'), ('cpc'), ('conversion_rate'), ('cost'), ('impressions')) as m (metric)
)

select
    week,
    metric,
    level,
    subject_id,
    advertiser,
    campaign,
    terms,
    is_new,  -- A cost test of a subject that had under 5 clicks a week.
    history_weeks,
    cast(impressions as bigint) as impressions,
    cast(clicks as bigint) as clicks,
    cost,
    conversions,
    amount,  -- Clicks for ctr, cost for cpc and cost, conversions for conversion_rate, or impressions.
    expected_amount,
    if(metric = 'ctr', 1 + expected_amount * ctr_variance, 1) as variance_ratio,  -- Of the prediction, to Poisson's.
    case metric
        when 'ctr' then recent_cpc when 'conversion_rate' then account_cpa
        when 'impressions' then nullif(rate(baseline_cost, baseline_impressions), 0) else 1
    end as unit_cost,  -- The usual cost of one unit of the amount.
    account_cost,
    size,  -- About how many events are expected, which sets the test's weight and its size band.
    case
        when metric = 'ctr' then count_z(amount, expected_amount, 1 / greatest(ctr_variance, 1e-8))
        -- A conversion rate drifts by at least 10% a week.
        when metric = 'conversion_rate'
            then count_z(amount, expected_amount, 1 / (0.01 + 1 / (earlier_conversions + 1)))
        -- A CPC drifts by at least 5% a week, and single clicks' prices vary by 60%.
        when metric = 'cpc'
            then ln(amount / expected_amount) / sqrt(0.0025 + 0.36 * (1 / clicks + 0.5 / baseline_clicks))
        -- A new subject's cost is taken to be geometric, with a mean of 0.5% of the account's.
        when is_new then count_z(amount / account_cpc, new_subject_cost / account_cpc, 1)
        -- Cost is counted in clicks at the baseline's CPC.
        when metric = 'cost' then volume_z(amount / baseline_cpc, baseline_clicks)
        else volume_z(amount, expected_amount)
    end as z
from amounts
where
    amount >= 0 and case metric
        when 'ctr' then expected_amount > 0 and (size >= 2 or clicks >= 10)
        when 'cpc' then has_cost_history and clicks >= 3 and amount > 0
        when 'conversion_rate' then size >= 2
        when 'cost' then if(is_new, has_large_cost, has_cost_history)
        else size >= 2 and baseline_clicks >= 3 and previous_impressions > 0 and not clicked_only
    end
    -- A source whose file is late has not lost its traffic, and one that is newly loaded has not gained any.
    and not (metric in ('cost', 'impressions') and if(amount < expected_amount, has_lost_source, has_new_source))
