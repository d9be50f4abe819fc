-- The terms that a hierarchy file or a bids file names.
-- grain: term_id
-- kind: table
-- schema: rollups
-- settled by: stored.hierarchy, stored.bids
select
    term_id,
    term
from staging.supplied_paths
union all
select distinct
    bids.term_id,
    bids.term
from staging.bids as bids
anti join staging.supplied_paths as paths on bids.term_id = paths.term_id
