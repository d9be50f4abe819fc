-- Every known term, from performance, bids and hierarchy files.
-- grain: term_id
-- kind: view
-- settled by: stored.hierarchy
select
    term_id,  -- A hash of the text, so it is the same in every build.
    term  -- The text, with case, Unicode form and white space folded.
from rollups.listed_terms
union all
select
    term_id,
    term
from rollups.unlisted_terms
union all
select
    term_id,
    term
from rollups.weekless_terms
