-- Each cell's CTR: its long-run rate, times the account's trend and two gamma-Poisson updates, by its last weeks and by
-- its last days. The `_slope` columns are derivatives of the log CTR, for fitting the parameters.
-- `long_`, `medium_` and `short_` name the sums with half-lives of 180, 14 and 2 days.
-- input cells: pooled/steps/history/recent_evidence
-- input parameters: as_of and the recency parameters in force then
-- noqa: disable=AM04
with trended as (
    select
        cells.*,
        parameters.drift_scale, parameters.weekly_variance,
        cells.long_prior_weight * parameters.prior_scale
        + (1 - cells.long_prior_weight) * parameters.history_scale as variance_scale,
        power(cells.account_trend, parameters.trend_weight) as trend,
        parameters.medium_variance * cells.medium_contrast as medium_variance,
        parameters.short_variance * cells.short_contrast as short_variance,
        parameters.medium_variance * prior_weight(parameters.medium_variance, cells.medium_expected) as drift_variance,
        exp(
            parameters.log_bias + parameters.volume_trend_slope * cells.volume_trend
            + parameters.uncertainty_slope * least(cells.long_variance, 1)
        ) as correction
    from inputs.cells as cells
    inner join inputs.parameters as parameters on cells.as_of = parameters.as_of
),

last_weeks as (
    select
        *,
        trend * posterior_multiplier(medium_variance, medium_events, medium_expected * trend) as medium_multiplier,
        prior_weight(medium_variance, medium_expected * trend) as medium_prior_weight
    from trended
),

last_days as (
    select
        *,
        least(greatest(
            long_rate * correction * medium_multiplier
            * posterior_multiplier(short_variance, short_events, short_expected * medium_multiplier),
            1e-9
        ), 0.99) as ctr,
        prior_weight(short_variance, short_expected * medium_multiplier) as short_prior_weight
    from last_weeks
)

select
    *,
    (1 - ctr) * (variance_scale * long_variance + drift_scale * drift_variance + weekly_variance) as relative_variance,
    (1 - ctr) * (variance_scale * unshared_variance + drift_scale * drift_variance) as unshared_relative_variance,
    1 - long_prior_weight * medium_prior_weight * short_prior_weight as credibility,
    short_prior_weight * medium_prior_weight * ln(account_trend) as trend_slope,
    short_prior_weight * (medium_prior_weight - prior_weight(medium_variance, medium_events)) as medium_slope,
    short_prior_weight - prior_weight(short_variance, short_events) as short_slope
from last_days
