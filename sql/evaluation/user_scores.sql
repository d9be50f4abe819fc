-- The predictions of the added methods, on the scored term-weeks that they cover, beside the built-in methods'.
-- The check unique_user_predictions holds it to one row per week, term and method.
-- kind: by week
-- schema: evaluation
with covered as (
    -- Each origin is joined separately, so that the planner can drop a join whose side is empty.
    select scores.*, files.method_name, files.predicted_ctr
    from evaluation.scored_rows as scores
    inner join staging.user_predictions as files on scores.week = files.week and scores.term_id = files.term_id
    union all
    select scores.*, models.method_name, models.predicted_ctr
    from evaluation.scored_rows as scores
    inner join evaluation.model_predictions as models
        on scores.week = models.week and scores.term_id = stable_hash(lower(trim(models.term)))
    where models.predicted_ctr is not null
)

select
    covered.week,
    covered.term_id,
    methods.method,
    covered.method_name,
    covered.predicted_ctr,
    covered.built_in_ctrs,
    covered.impressions,
    covered.clicks,
    covered.reference_impressions
from covered
inner join methods on covered.method_name = methods.name and methods.origin != 'built-in'
