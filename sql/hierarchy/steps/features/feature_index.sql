-- The rows of stored.tree_evidence for terms that have just got a path.
-- input features: from features/term_features
-- input paths: those terms' clusters (term_id, cluster1 to cluster4)
-- grain: term_id, feature
select
    features.term_id,
    features.feature,
    branch_of(paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4) as branch,
    $is_supplied as is_supplied
from inputs.features as features
inner join inputs.paths as paths on features.term_id = paths.term_id
