-- After an unload, the placed terms that another load still contains.
-- grain: term_id
with loaded as (
    select term_id from staging.rows_in_use
    union all
    select term_id from staging.bids
)

select placed.term_id, placed.term, placed.cluster1, placed.cluster2, placed.cluster3, placed.cluster4
from stored.placements as placed
semi join loaded on placed.term_id = loaded.term_id
