-- Every auction replay, with its options.
-- grain: run_id
-- kind: table
select
    run_id,  -- Counts up from 1.
    created,  -- When it was stored, in UTC.
    market,  -- The file that gave the market, or the word warehouse.
    simulated_rivals,  -- Whether the rivals were simulated from one advertiser's costs.
    searches,  -- Searches in each episode.
    ads,  -- Ads in all those searches, without any that bid under `reserve`.
    slots,  -- The most ads that a search shows.
    position_bias,  -- The slots' biases and where they came from.
    reserve,  -- The lowest reserve tried. Plain GSP at this reserve is the baseline of every difference.
    episodes,  -- How often each search was simulated and its estimates updated.
    warmup,  -- Each ad's impressions in slot 1 before the first episode. Null for a logged start.
    replications,  -- Independent repeats of the whole replay.
    seed,  -- The same seed and market give the same result.
    prior_clicks,  -- The pseudo-clicks of the mechanisms that use the prior.
    discount,  -- The discount per impression of the mechanism gittins.
    caveats,  -- The assumptions behind the result, one a line.
    coalesce(start, 'cold') as start,  -- logged: ads began with their own clicks and exposure. cold: with a warm-up.
    episode_auctions,  -- The real auctions that an episode stands for. Null for a cold start.
    episode_hours,  -- The same in hours of average traffic. Null for a cold start or for logs with no dates.
    logged_episodes,  -- The logged traffic, in episodes. Null for a cold start.
    max_efficiency_loss  -- The share of plain GSP's efficiency that the balanced verdict may lose.
from stored.replays
