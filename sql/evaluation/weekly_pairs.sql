-- For each ordered pair of methods, the sums of `method` and the deviance of `versus` on their common term-weeks.
-- grain: week, bucket, method, versus
-- kind: view
-- schema: evaluation
with pairs as (
    select
        sums.week, sums.bucket, sums.method, others.method as versus, sums.terms, sums.clicks,
        sums.error, sums.deviance, sums.predicted_clicks, others.deviance as versus_deviance
    from evaluation.method_sums as sums
    inner join evaluation.method_sums as others on sums.week = others.week and sums.bucket = others.bucket
    union all
    select
        week, bucket, method, other_method as versus, terms, clicks,
        error, deviance, predicted_clicks, other_deviance as versus_deviance
    from evaluation.user_sums
    union all  -- A pair of added methods is already there in both orders.
    select
        sums.week, sums.bucket, sums.other_method as method, sums.method as versus, sums.terms, sums.clicks,
        sums.other_error as error, sums.other_deviance as deviance, sums.other_predicted_clicks as predicted_clicks,
        sums.deviance as versus_deviance
    from evaluation.user_sums as sums
    semi join methods on sums.other_method = methods.method and methods.origin = 'built-in'
)

select
    pairs.week,
    buckets.bucket,
    pairs.method,
    pairs.versus,
    cast(sum(pairs.terms) as bigint) as terms,
    cast(sum(pairs.clicks) as bigint) as clicks,
    sum(pairs.error) as error,
    sum(pairs.deviance) as deviance,
    sum(pairs.predicted_clicks) as predicted_clicks,
    sum(pairs.deviance - pairs.versus_deviance) as difference
from pairs
inner join (values ('all'), ('B1'), ('B2'), ('B3'), ('novel')) as buckets (bucket)
    on buckets.bucket in ('all', pairs.bucket) or (buckets.bucket = 'B1' and pairs.bucket = 'novel')
group by pairs.week, buckets.bucket, pairs.method, pairs.versus
