-- The periods that fit no week, each with a checksum. Their last day stands as `week`, so that a change to one makes
-- the later weeks of `pooled.scores` stale.
-- kind: table
-- schema: pooled
-- when: pooled_enabled
select
    cast(reference_date as date) as week,
    cast(
        sum(
            (term_id % 1000003 + context_id % 1000003 + 1) * (
                (impressions + 31 * clicks + 961 * events + cast(floor(4096 * medium_exposure) as bigint)) % 1000000007
            ) % 1000000007
        ) as bigint
    ) as checksum
from pooled.cell_counts
where week is null and reference_date is not null
group by reference_date
