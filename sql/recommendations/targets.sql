-- Each advertiser's targets, which are those of the settings. The backtest replaces this model.
-- grain: source, advertiser
-- kind: inline
-- schema: recommend
select distinct
    p.source,
    p.advertiser,
    nullif(s.recommend_target_cpa, 0) as target_cpa,
    nullif(s.recommend_target_roas, 0) as target_roas
from recommend.periods as p
cross join settings as s
