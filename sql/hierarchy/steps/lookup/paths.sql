-- Each queried term's path. The path and the origin are null for a text that matches no branch. An unseen term's
-- clusters are null below its confident level, where its words do not distinguish the children.
-- input terms: the queried terms (term_id, term)
-- input known_paths: from lookup/known_paths
-- input leaf_paths: from placement/leaf_paths
-- grain: term_id
select term_id, cluster1, cluster2, cluster3, cluster4, origin from inputs.known_paths
union all
select distinct
    terms.term_id,
    if(placed.confident_level <= 1, placed.cluster1, null) as cluster1,
    if(placed.confident_level <= 2, placed.cluster2, null) as cluster2,
    if(placed.confident_level <= 3, placed.cluster3, null) as cluster3,
    placed.cluster4,
    if(placed.term_id is null, null, 'placed') as origin
from inputs.terms as terms
anti join inputs.known_paths as known on terms.term_id = known.term_id
left join inputs.leaf_paths as placed on terms.term_id = placed.term_id
