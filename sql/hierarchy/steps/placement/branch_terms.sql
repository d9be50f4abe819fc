-- The paths of the stored terms in the chosen branches.
-- input branches: from placement/best_branches
-- grain: term_id
select paths.term_id, paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4
from hierarchy.stored_paths as paths
semi join inputs.branches as branches
    on branch_of(paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4) = branches.cluster_id
