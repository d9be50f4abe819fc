-- The terms of load $first_load_id and later that have no path in the stored tree.
-- grain: term_id
with loaded as (
    select term_id from staging.rows_in_use
    where load_id >= $first_load_id
    union
    select term_id from staging.bids
    where load_id >= $first_load_id
)

select loaded.term_id
from loaded
anti join hierarchy.stored_paths as paths on loaded.term_id = paths.term_id
