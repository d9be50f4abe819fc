-- The stored rows of the loads $load_ids.
select * from stored.performance  -- noqa: AM04
where list_contains($load_ids, load_id)
