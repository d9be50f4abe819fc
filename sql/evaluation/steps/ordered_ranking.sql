-- The comparisons with the method $versus within $buckets, in that order.
select *  -- noqa: AM04
from method_comparisons
where versus = $versus and list_contains($buckets, bucket)
order by list_position($buckets, bucket), rank
