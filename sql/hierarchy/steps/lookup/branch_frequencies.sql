-- For each queried word, how many terms of each branch of the published tree have it.
-- input features: from lookup/word_features
-- grain: feature, branch
select indexed.feature, indexed.branch, cast(sum(indexed.frequency) as bigint) as frequency
from hierarchy.word_index as indexed
semi join inputs.features as features on indexed.feature = features.feature
group by indexed.feature, indexed.branch
