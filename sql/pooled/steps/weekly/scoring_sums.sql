-- Each week's score and Fisher information for the recency parameters, from the errors of that week's predictions.
-- The first six move the mean, under a negative binomial quasi-likelihood. The last four move the variance, and are a
-- weighted regression of squared residuals less binomial noise. Their order is that of `RECENCY_PARAMETERS`.
-- input cells: pooled/steps/history/recent_rates, on the sampled cells
with means as (
    select
        *,
        ctr * current_exposure as mean,
        greatest(1 - 1 / current_exposure, 0) as pair_share  -- One impression says nothing about the rate's variance.
    from inputs.cells
),

observations as (
    select
        *,
        mean * prior_weight(long_variance + 0.01, mean) as mean_weight,
        (current_events - mean) / mean as residual,
        pair_share * relative_variance + (1 - ctr) / mean as total_variance
    from means
),

regressors as materialized (
    select
        as_of, mean_weight, residual, trend_slope, medium_slope, short_slope, volume_trend,
        least(long_variance, 1) as uncertainty,
        1 / (2 * total_variance * total_variance + 6 * power(relative_variance, 3)) as variance_weight,
        -- Beyond six standard deviations, a residual is a change that no interval should cover.
        least(
            residual * residual - (current_events * (1 - 2 * ctr) + mean * ctr) / (mean * mean),
            36 * total_variance + 16 / (mean * mean)
        ) - pair_share * relative_variance as variance_residual,
        pair_share * (1 - ctr) * long_prior_weight * long_variance as prior_part,
        pair_share * (1 - ctr) * (1 - long_prior_weight) * long_variance as history_part,
        pair_share * (1 - ctr) * drift_variance as drift_part,
        pair_share * (1 - ctr) as weekly_part
    from observations
),

mean_terms as (
    select
        *,
        unnest([0, 1, 2, 3, 4, 5]) as parameter_index,
        unnest([1e0, trend_slope, medium_slope, short_slope, volume_trend, uncertainty]) as regressor
    from regressors
),

variance_terms as (
    select
        *,
        unnest([6, 7, 8, 9]) as parameter_index,
        unnest([prior_part, history_part, drift_part, weekly_part]) as regressor
    from regressors
)

select
    as_of,
    parameter_index,
    sum(mean_weight * regressor * residual) as score,
    [
        sum(mean_weight * regressor), sum(mean_weight * regressor * trend_slope),
        sum(mean_weight * regressor * medium_slope), sum(mean_weight * regressor * short_slope),
        sum(mean_weight * regressor * volume_trend), sum(mean_weight * regressor * uncertainty), 0e0, 0e0, 0e0, 0e0
    ] as information
from mean_terms
group by as_of, parameter_index
union all
select
    as_of,
    parameter_index,
    sum(variance_weight * regressor * variance_residual) as score,
    [
        0e0, 0e0, 0e0, 0e0, 0e0, 0e0,
        sum(variance_weight * regressor * prior_part), sum(variance_weight * regressor * history_part),
        sum(variance_weight * regressor * drift_part), sum(variance_weight * regressor * weekly_part)
    ] as information
from variance_terms
group by as_of, parameter_index
