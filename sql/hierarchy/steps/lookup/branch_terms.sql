-- The paths and texts of the published terms in the chosen branches.
-- input branches: from placement/best_branches
-- grain: term_id
with paths as (
    select paths.*
    from hierarchy.term_paths as paths
    semi join inputs.branches as branches
        on branch_of(paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4) = branches.cluster_id
)

select paths.term_id, paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4, terms.term
from terms
inner join paths on terms.term_id = paths.term_id
