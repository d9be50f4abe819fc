-- The stored labels, under the ids that their clusters have once the tree is exported and loaded as a hierarchy file.
-- grain: cluster_id
select
    if(
        labels.cluster_id < 0, supplied_id(labels.level, built_name(basis.prefix, labels.cluster_id)), labels.cluster_id
    ) as cluster_id,
    labels.label,
    labels.head_term_id
from stored.cluster_labels as labels
cross join stored.tree_basis as basis
