-- The text of some terms, and their impressions in load $first_load_id and later.
-- input term_ids: the terms (term_id)
-- grain: term_id
with loaded as (
    select term_id, term, impressions from staging.rows_in_use
    where load_id >= $first_load_id
    union all
    select term_id, term, 0 as impressions from staging.bids
    where load_id >= $first_load_id
)

select
    loaded.term_id,
    loaded.term,
    cast(sum(loaded.impressions) as bigint) as impressions
from loaded
semi join inputs.term_ids as term_ids on loaded.term_id = term_ids.term_id
group by loaded.term_id, loaded.term
