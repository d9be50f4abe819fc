-- Test statistics of the alerts.

-- The z-score of a count under a negative binomial: the signed root of the deviance, plus a sixth of the skewness.
-- `shape` is the gamma shape of the mean's own uncertainty; a large one gives Poisson.
create macro count_z(observed, expected, shape) as
sign(observed - expected) * sqrt(greatest(0, 2 * (
    observed * ln(greatest(observed, 1e-9) / expected)
    - (observed + shape) * ln((observed + shape) / (expected + shape))
))) + (1 + 2 * expected / shape) / (6 * sqrt(expected * (1 + expected / shape)));

-- The z-score of a volume, on the scale that stabilises the variance of an overdispersed count: a square root for
-- small ones and a logarithm for large ones, where one unit is a change of 15%.
create macro volume_z(observed, expected) as (asinh(sqrt(observed / 40)) - asinh(sqrt(expected / 40))) * 2 / 0.15;

-- The value z standard deviations from a count's mean, taken on the square-root scale so that it is never negative.
create macro count_bound(expected, count_variance, z) as
power(greatest(sqrt(expected) + z * sqrt(count_variance / nullif(4 * expected, 0)), 0), 2);

-- The normal deviate that has the tail area of Student's t (Wallace's approximation).
create macro t_to_z(t, df) as sqrt(df * ln(1 + t * t / df)) * (8 * df + 1) / (8 * df + 3);

-- The cluster at level n of a term's path.
create macro cluster_at_level(n, c1, c2, c3, c4) as
case n when 1 then c1 when 2 then c2 when 3 then c3 when 4 then c4 end;

-- Campaigns are tested beside terms (level 0) and clusters (levels 1 to 4), under this level and id.
create macro campaign_level() as 5;

create macro campaign_subject_id(advertiser_name, campaign_name) as
stable_hash(coalesce(advertiser_name, '') || '/' || campaign_name);

-- Whether a campaign's shares of a subject's recent and baseline cost let an alert on the subject name it.
create macro is_main_campaign(recent_share, baseline_share, is_new_subject) as
recent_share >= 0.8 and (is_new_subject or baseline_share >= 0.8);

-- Amazon's automatic targets, which match different searches for each campaign's products.
create macro is_automatic_target(content) as
content in ('close-match', 'loose-match', 'substitutes', 'complements', '*');
