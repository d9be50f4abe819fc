-- The terms that only rows with no week name.
-- grain: term_id
-- kind: table
-- schema: rollups
select distinct
    loaded.term_id,
    loaded.term
from staging.rows_in_use as loaded
anti join rollups.listed_terms as listed on loaded.term_id = listed.term_id
anti join rollups.unlisted_terms as weekly on loaded.term_id = weekly.term_id
where loaded.week is null
