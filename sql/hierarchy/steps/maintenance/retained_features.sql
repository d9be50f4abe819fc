-- After an unload, the stored features of the terms that still have a path.
-- grain: term_id, feature
select features.term_id, features.feature, features.branch, features.is_supplied
from stored.tree_evidence as features
semi join hierarchy.stored_paths as paths on features.term_id = paths.term_id
