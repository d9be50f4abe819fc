-- How many terms of each branch have each word. A feature and branch can have several rows, which add up.
-- kind: view
-- schema: hierarchy
select feature, branch, frequency from hierarchy.base_word_index
union all
select feature, branch, frequency from hierarchy.placed_word_index
