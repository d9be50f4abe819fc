-- The cells that have traffic in the week to predict, with what their prediction and its fit need.
-- input cells: pooled/steps/history/recent_evidence
select
    as_of, term_id, context_id, in_scope, current_exposure, current_events, current_impressions, current_clicks,
    long_rate, long_variance, unshared_variance, long_prior_weight, account_trend, volume_trend,
    medium_events, medium_expected, medium_contrast, short_events, short_expected, short_contrast
from inputs.cells
where current_impressions > 0 or current_clicks > 0
