-- The row of stored.tree_basis for a tree built from $load_ids, whose cluster names start with $prefix.
select
    cast($load_ids as bigint[]) as loads,
    hierarchy_sizes as sizes,
    $prefix as prefix
from settings
