-- The supplied hierarchy: each term's path as the newest file that holds the term has it.
-- grain: term_id
-- kind: inline
-- schema: staging
with updates as (
    select
        term_id,
        load_id
    from stored.hierarchy
    where load_id > (select min(each_row.load_id) from stored.hierarchy as each_row)
)

select
    loaded.term_id,
    loaded.term,
    loaded.level1,
    loaded.level2,
    loaded.level3,
    loaded.level4
from stored.hierarchy as loaded
anti join updates on loaded.term_id = updates.term_id and loaded.load_id < updates.load_id
where
    loaded.level1 is not null
    and loaded.load_id >= (select max(if(whole.replaces_all, whole.load_id, 0)) from stored.hierarchy as whole)
