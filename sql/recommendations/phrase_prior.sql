-- Each account's prior for a candidate's conversion rate as a multiple of its ad groups', on a grid of multipliers.
-- It starts as 85% ordinary (lognormal, sigma 0.25) and 15% wasteful (exponential, mean 0.2). One EM step over the
-- account's candidates then moves it towards what the account holds, so an account without waste needs more evidence.
-- grain: account_id, multiplier
-- kind: inline
-- schema: recommend
with grid as (
    select (cast(i as double) + 0.5) / 20 as multiplier
    from (select unnest(range(50)) as i) as indexes
),

initial as (
    select
        multiplier,
        (
            0.85 * exp(-power(ln(multiplier) / 0.25, 2) / 2) / (multiplier * 0.25 * sqrt(2 * pi()))
            + 0.15 * exp(-multiplier / 0.2) / 0.2
        ) / 20 as weight
    from grid
),

candidates as (
    select distinct
        account_id, negative, match_type, total_conversions, total_expected
    from recommend.phrase_terms
),

joint as (
    select
        c.account_id, c.negative, c.match_type, i.multiplier, i.weight,
        i.weight * relative_likelihood(c.total_conversions, c.total_expected, i.multiplier) as density
    from candidates as c
    cross join initial as i
),

posteriors as (
    select
        account_id, multiplier, weight,
        density / sum(density) over (partition by account_id, negative, match_type) as posterior
    from joint
)

select
    account_id,
    multiplier,
    sum(posterior) + 20 * weight as weight  -- Not normalised. The initial prior counts as 20 candidates.
from posteriors
group by account_id, multiplier, weight
