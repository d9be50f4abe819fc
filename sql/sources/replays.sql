-- Each auction replay's options and market.
-- grain: run_id
-- kind: source
select
    cast(null as int) as run_id,
    cast(null as timestamp) as created,  -- In UTC.
    cast(null as varchar) as market,
    cast(null as boolean) as simulated_rivals,
    cast(null as bigint) as searches,
    cast(null as bigint) as ads,
    cast(null as bigint) as slots,
    cast(null as varchar) as position_bias,
    cast(null as double) as reserve,
    cast(null as bigint) as episodes,
    cast(null as bigint) as warmup,
    cast(null as bigint) as replications,
    cast(null as bigint) as seed,
    cast(null as double) as prior_clicks,
    cast(null as double) as discount,
    cast(null as varchar) as caveats,
    cast(null as varchar) as start,  -- Null means cold.
    cast(null as double) as episode_auctions,
    cast(null as double) as episode_hours,
    cast(null as double) as logged_episodes,
    cast(null as double) as max_efficiency_loss
