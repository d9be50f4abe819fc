-- An inverted index of the stored terms that share both a branch and a feature with a new term.
-- input features: the new terms' features (term_id, feature)
-- input branches: from placement/best_branches
-- grain: feature, term_id
with requested as (
    select features.feature, branches.cluster_id as branch
    from inputs.features as features
    inner join inputs.branches as branches on features.term_id = branches.term_id
)

select indexed.feature, indexed.term_id
from stored.tree_evidence as indexed
semi join requested on indexed.feature = requested.feature and indexed.branch = requested.branch
