-- How well each method predicted, for terms with more or less history. Choose by deviance: the paper's error rewards
-- guessing low.
-- grain: method, bucket
-- kind: table
select
    method,  -- See `methods`.
    bucket,  -- By the week before's impressions: B1 0-10, B2 11-50, B3 over 50, novel 0 (a part of B1), or all.
    avg(mean_error) as mean_error,  -- |predicted - observed clicks| / (observed + 1), over terms and then weeks.
    sum(deviance * terms) / sum(terms) as deviance,  -- Mean Poisson deviance of a term-week. Lower is better.
    sum(predicted_clicks) / nullif(sum(clicks), 0) as calibration,  -- Predicted over observed clicks. 1 is best.
    cast(sum(terms) as bigint) as term_weeks,  -- Term-weeks scored.
    count(*) as weeks  -- Weeks in which the bucket had terms.
from weekly_errors
group by method, bucket
