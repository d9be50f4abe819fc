-- The rows of stored.placements for the new terms. One that matched no branch goes to the catch-all if
-- $use_catch_all, and otherwise has no row.
-- input terms: the new terms (term_id, term)
-- input leaf_paths: from placement/leaf_paths
-- grain: term_id
select
    terms.term_id,
    terms.term,
    if(paths.term_id is null, built_id(1, 0), paths.cluster1) as cluster1,
    if(paths.term_id is null, built_id(2, 0), paths.cluster2) as cluster2,
    if(paths.term_id is null, built_id(3, 0), paths.cluster3) as cluster3,
    if(paths.term_id is null, built_id(4, 0), paths.cluster4) as cluster4
from inputs.terms as terms
left join inputs.leaf_paths as paths on terms.term_id = paths.term_id
where $use_catch_all or paths.term_id is not null
