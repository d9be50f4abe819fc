-- The terms that a replay simulates, with their logged auctions. Past `max_searches` terms this is a priority sample
-- (Duffield, Lund and Thorup): large terms are all kept, and each small one that is drawn also represents those that
-- are not. The `requested_terms` are always kept.
-- grain: term_id
with requested as (
    select distinct stable_hash(names.term) as term_id
    from (select unnest($requested_terms) as term) as names
),

top_slots as (
    select
        term_id,
        sum(impressions) as impressions
    from performance
    where position = 1 and in_main_channel
    group by term_id
),

-- An auction shows an ad at most once, and shows one ad in position 1. Both give lower bounds on the auctions.
-- Exposure exceeds impressions where it includes those that a clicked-only report left out.
volumes as (
    select
        ads.term_id,
        count(*) as ad_count,
        greatest(max(ads.impressions), max(ads.exposure), coalesce(max(top_slots.impressions), 0)) as auctions
    from clickability as ads
    left join top_slots on ads.term_id = top_slots.term_id
    group by ads.term_id
    having max(ads.impressions) > 0
),

candidates as (
    select
        *,
        auctions / hash_to_uniform('search ' || term_id) as priority
    from volumes
    where term_id not in (select requested.term_id from requested)
    order by priority desc, term_id asc
    limit $max_searches + 1
),

threshold as (
    select if(count(*) > $max_searches, min(priority), 0) as priority
    from candidates
),

sampled as (
    select
        candidates.term_id,
        candidates.ad_count,
        candidates.auctions,
        greatest(candidates.auctions, threshold.priority) as represented_auctions
    from candidates
    inner join threshold on candidates.priority > threshold.priority
    union all
    select
        volumes.term_id,
        volumes.ad_count,
        volumes.auctions,
        volumes.auctions as represented_auctions
    from volumes
    inner join requested on volumes.term_id = requested.term_id
)

select
    sampled.*,
    terms.term,
    (select count(*) from volumes) as term_count
from sampled
inner join terms on sampled.term_id = terms.term_id
