-- The terms that were clustered when the tree was last built.
-- The driver of hierarchy.placed_terms writes stored.tree. docs/hierarchy.md gives the order of its steps.
-- grain: term_id
-- kind: table
-- schema: hierarchy
select
    term_id,
    term,
    cluster1,
    cluster2,
    cluster3,
    cluster4
from stored.tree
