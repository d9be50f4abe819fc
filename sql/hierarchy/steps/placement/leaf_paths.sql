-- The full path of each new term that reached level 1.
-- input leaves: from placement/best_children at level 1
-- input branch_terms: the known terms of the chosen branches (term_id, cluster1 to cluster4)
-- grain: term_id
with paths as (
    select known.cluster1, known.cluster2, known.cluster3, known.cluster4
    from inputs.branch_terms as known
    semi join inputs.leaves as leaves on known.cluster1 = leaves.cluster_id
    qualify row_number() over (partition by known.cluster1 order by known.term_id) = 1
)

select leaves.term_id, leaves.confident_level, paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4
from inputs.leaves as leaves
inner join paths on leaves.cluster_id = paths.cluster1
