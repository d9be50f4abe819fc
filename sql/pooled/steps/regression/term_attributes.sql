-- The text and the four ancestors of some terms. Where the hierarchy lacks a level, the node below stands for it.
-- input term_ids: term_id, with repeats
select
    terms.term_id,
    terms.term,
    coalesce(paths.cluster1, terms.term_id) as node1,
    coalesce(paths.cluster2, paths.cluster1, terms.term_id) as node2,
    coalesce(paths.cluster3, paths.cluster2, paths.cluster1, terms.term_id) as node3,
    coalesce(paths.cluster4, paths.cluster3, paths.cluster2, paths.cluster1, terms.term_id) as node4
from terms
semi join inputs.term_ids as requested on terms.term_id = requested.term_id
left join hierarchy.term_paths as paths on terms.term_id = paths.term_id
