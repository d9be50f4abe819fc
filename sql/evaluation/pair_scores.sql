-- For each ordered pair of methods, the scores of `method` on the term-weeks that both cover. `margin` is half of
-- Student's 90% interval on the difference in deviance, from a cluster-robust variance with weeks as the clusters.
-- grain: bucket, versus, method
-- kind: table
-- schema: evaluation
with weekly as (
    select
        *,
        sum(difference) over (partition by bucket, versus, method)
        / sum(terms) over (partition by bucket, versus, method) as mean_difference
    from evaluation.weekly_pairs
)

select
    bucket,
    versus,
    method,
    sum(deviance) / sum(terms) as deviance,
    max(mean_difference) as difference,
    student_90(count(*) - 1) * sqrt(
        sum(power(difference - mean_difference * terms, 2)) * count(*) / nullif(count(*) - 1, 0)
    ) / sum(terms) as margin,
    sum(predicted_clicks) / nullif(sum(clicks), 0) as calibration,
    avg(error / terms) as mean_error,
    cast(sum(terms) as bigint) as term_weeks,
    rate(sum(terms), max(sum(terms)) over (partition by bucket, versus)) as coverage,
    count(*) as weeks
from weekly
group by bucket, versus, method
