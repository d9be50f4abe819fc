-- Each ad's rank, bid and price in the equilibrium of its search, at the end of a replay.
-- grain: run_id, mechanism, c, reserve, squash, search, ad
-- kind: source
select
    cast(null as int) as run_id,
    cast(null as varchar) as mechanism,
    cast(null as double) as c,
    cast(null as double) as reserve,  -- Null means the reserve in `replays`.
    cast(null as double) as squash,  -- Null means 1.
    cast(null as varchar) as search,
    cast(null as varchar) as ad,
    cast(null as double) as bid,
    cast(null as double) as estimate,
    cast(null as double) as bonus,
    cast(null as bigint) as equilibrium_rank,
    cast(null as double) as equilibrium_bid,
    cast(null as double) as equilibrium_price,
    cast(null as double) as equilibrium_revenue
