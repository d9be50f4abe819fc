-- The state of an existing tree: the rows of stored.tree_basis and stored.tree_loads, and the terms of each origin.
select
    basis.loads as tree_load_ids,
    basis.sizes,
    processed.loads as processed_load_ids,
    processed.first_overlapped,
    processed.reports as report_fingerprint,
    (select count(*) from hierarchy.supplied_ids) as supplied_count,
    (select count(*) from stored.tree) as clustered_count,
    (select count(*) from stored.placements) as placed_count
from stored.tree_basis as basis
cross join stored.tree_loads as processed
