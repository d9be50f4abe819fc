-- For each added method and every method, itself included, the sums of both on the term-weeks that both cover.
-- grain: week, bucket, method, other_method
-- kind: by week
-- schema: evaluation
with finite as (
    select * from evaluation.user_scores
    where abs(predicted_ctr) < 1e100  -- A check reports the others.
),

pairs as (
    select own.*, methods.method as other_method, own.built_in_ctrs[methods.method + 1] as other_ctr
    from finite as own
    inner join methods on methods.origin = 'built-in'
    union all
    select own.*, others.method as other_method, others.predicted_ctr as other_ctr
    from finite as own
    inner join finite as others on own.week = others.week and own.term_id = others.term_id
)

select
    week,
    volume_bucket(reference_impressions) as bucket,
    method,
    other_method,
    count(*) as terms,
    cast(sum(clicks) as bigint) as clicks,
    sum(click_error(predicted_ctr, impressions, clicks)) as error,
    sum(poisson_deviance(predicted_ctr, impressions, clicks)) as deviance,
    sum(predicted_ctr * impressions) as predicted_clicks,
    sum(click_error(other_ctr, impressions, clicks)) as other_error,
    sum(poisson_deviance(other_ctr, impressions, clicks)) as other_deviance,
    sum(other_ctr * impressions) as other_predicted_clicks
from pairs
where other_ctr is not null
group by week, volume_bucket(reference_impressions), method, other_method
