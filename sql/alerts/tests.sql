-- Each residual with its p-value, given the variance of the subject's z-scores in the twelve weeks before.
-- A subject's own variance is shrunk towards that of its size band. The band is trusted fully where the data show no
-- overdispersion, and is worth about eight weeks where they do. A short history widens the tails (Student's t).
-- grain: week, metric, level, subject_id
-- kind: by week
-- schema: alerting
-- looks back: alerting.residuals 12
with residuals as (
    select
        *,
        -- Bands are fourfold steps in size, apart for terms and for groups. The z-score of a CPC depends little on
        -- either, so it has two bands, which gives a young or small account more to learn from.
        if(
            metric = 'cpc', if(size < 32, 0, 1),
            cast(floor(ln(greatest(size, 2) / 1.99) / ln(4)) as int) + if(level > 0, 100, 0)
        ) as band
    from alerting.residuals
),

history as (
    select
        w.week, r.metric, r.level, r.subject_id, r.band, r.z, r.variance_ratio,
        r.week < w.week as is_earlier
    from weeks as w
    inner join residuals as r on days_between(r.week, w.week) between 0 and 84
    where not r.is_new
),

-- Real changes must not inflate the variance. So z is winsorised at four standard deviations, and a band reads the
-- week under test only if earlier weeks hold under a third of its rows.
caps as (
    select
        week, metric, band,
        greatest(4, 5 * avg(abs(z))) as cap,
        3 * count(*) filter (where is_earlier) < count(*) as has_short_history
    from history
    group by week, metric, band
),

bands as (
    select
        c.week, c.metric, c.band,
        count(*) as sample_size,
        avg(power(least(abs(h.z), c.cap), 2)) as z_variance,
        avg(power(least(abs(h.z), c.cap), 2) * least(h.variance_ratio, 2)) as dispersion
    from history as h
    inner join caps as c on h.week = c.week and h.metric = c.metric and h.band = c.band
    where h.is_earlier or c.has_short_history
    group by c.week, c.metric, c.band
),

subjects as (
    select
        week, metric, level, subject_id,
        count(*) filter (where is_earlier) as sample_size,
        sum(if(is_earlier, z * z, 0)) as sum_of_squares
    from history
    group by week, metric, level, subject_id
),

priors as (
    select
        r.*,
        s.sample_size,
        s.sum_of_squares,
        b.z_variance as prior_variance,
        b.sample_size as band_sample_size,
        1 / (
            power(1 - 1 / greatest(
                1, b.dispersion, coalesce(rate(s.sum_of_squares, s.sample_size + sqrt(32 * s.sample_size)), 1)
            ), 2) / 8 + rate(1, b.sample_size)
        ) as prior_weight
    from residuals as r
    left join bands as b on r.week = b.week and r.metric = b.metric and r.band = b.band and not r.is_new
    left join subjects as s
        on r.week = s.week and r.metric = s.metric and r.level = s.level and r.subject_id = s.subject_id
),

-- An underdispersed prediction has its variance reduced by up to a tenth, but never below the Poisson variance.
posteriors as (
    select
        *,
        if(is_new, 1, greatest(
            1 / variance_ratio, 0.9, (prior_weight * prior_variance + sum_of_squares) / (prior_weight + sample_size)
        )) as z_variance,
        if(is_new, 1000, greatest(sample_size, least(prior_weight + sample_size, band_sample_size))) as df
    from priors
)

select
    week, metric, level, subject_id, advertiser, campaign, terms, is_new, history_weeks, impressions, clicks, cost,
    conversions, amount, expected_amount, unit_cost,
    z_variance * variance_ratio * expected_amount as click_variance,  -- Of the amount, where the metric is ctr.
    -- Set before the week is seen. It favours tests with power, and terms and campaigns over nested clusters.
    sqrt(least(greatest(size, 2), 50)) / if(level between 1 and 4, 3, 1) as weight,
    -- The two-sided p-value is erfc of this. Gained impressions and a new subject's low cost are not alerts. Nor is
    -- a campaign's change that is worth under 1% of the account's cost: a marketplace has thousands of those.
    case
        when (metric = 'impressions' and z > 0) or (is_new and z < 0) then 0
        when level = campaign_level() and abs(amount - expected_amount) * unit_cost < 0.01 * account_cost then 0
        else t_to_z(z / sqrt(z_variance), df) / sqrt(2)
    end as erfc_argument
from posteriors
