-- Method 11's prediction of each term's rate in scope, for the weeks in which it had impressions there.
-- grain: week, term_id
-- kind: view by week
-- schema: pooled
with scored as (
    select
        week,
        term_id,
        cast(ctr as double) as ctr,
        cast(relative_variance as double) as relative_variance
    from pooled.scores
    where impressions > 0
)

select
    week,  -- The week predicted.
    term_id,  -- See `terms`.
    ctr as predicted_ctr,  -- From earlier weeks and periods only.
    ctr_bound(ctr, relative_variance, -1) as ctr_low,  -- The lower end of the 90% interval for the true rate.
    ctr_bound(ctr, relative_variance, 1) as ctr_high,  -- Its upper end.
    ctr * ctr * relative_variance as ctr_variance  -- Of the true rate around the prediction.
from scored
