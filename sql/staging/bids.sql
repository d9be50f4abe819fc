-- The keyword-advertiser matrix: each pair as the newest file that holds it has it.
-- grain: term_id, advertiser
-- kind: inline
-- schema: staging
with updates as (
    select
        term_id,
        advertiser,
        load_id
    from stored.bids
    where load_id > (select min(each_row.load_id) from stored.bids as each_row)
)

select
    loaded.term_id,
    loaded.term,
    loaded.advertiser,
    loaded.bid,
    loaded.load_id
from stored.bids as loaded
anti join updates
    on loaded.term_id = updates.term_id and loaded.advertiser = updates.advertiser and loaded.load_id < updates.load_id
where loaded.load_id >= (select max(if(whole.replaces_all, whole.load_id, 0)) from stored.bids as whole)
