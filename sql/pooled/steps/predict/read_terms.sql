-- The terms to estimate, with the clusters of those that the hierarchy holds.
-- input spellings: pooled/steps/predict/spellings
with readings as (
    select reading_id, reading, bool_or(is_known or is_variant) as is_known from inputs.spellings
    group by reading_id, reading
)

select
    readings.reading_id as term_id, readings.reading as term,
    paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4, readings.is_known
from readings
left join hierarchy.term_paths as paths on readings.reading_id = paths.term_id
