-- Each search's equilibrium under each setting, at the estimates with which the first replication ended. It holds the
-- 1,000 searches of most weight and any that was requested, without the ads that bid under the reserve.
-- grain: run_id, mechanism, c, reserve, squash, search, ad
-- kind: table
select
    ads.run_id,  -- The replay, as in replay_runs.
    ads.mechanism,  -- As in replay_summary.
    ads.c,  -- As in replay_summary.
    coalesce(ads.reserve, runs.reserve) as reserve,  -- As in replay_summary.
    coalesce(ads.squash, 1) as squash,  -- As in replay_summary.
    ads.search,  -- The term, or the name in the market file.
    ads.ad,  -- The advertiser, or the name in the market file.
    ads.bid,  -- The bid in the replay, here taken as the value of a click.
    ads.estimate,  -- The estimated clickability.
    ads.bonus,  -- What the mechanism adds to the estimate. Ads rank by bid × (estimate + bonus) ^ squash.
    ads.equilibrium_rank,  -- From 1. Ranks past the last slot lose.
    ads.equilibrium_bid,  -- The top bidder and the losers bid their values; the others usually bid less.
    ads.equilibrium_price,  -- Per click; 0 for a loser.
    ads.equilibrium_revenue  -- Price × position bias × estimate. Its sum over a search is theorem 3's R.
from stored.replayed_equilibria as ads
inner join replay_runs as runs on ads.run_id = runs.run_id
