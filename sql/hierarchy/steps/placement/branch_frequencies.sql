-- For each feature of the new terms, how many terms of each branch of the stored tree have it.
-- input features: the new terms' features (term_id, feature)
-- grain: feature, branch
select indexed.feature, indexed.branch, count(*) as frequency
from stored.tree_evidence as indexed
semi join inputs.features as features on indexed.feature = features.feature
group by indexed.feature, indexed.branch
