-- Every forecast issued, as it stood.
-- kind: source
select
    cast(null as date) as week,  -- The week forecast.
    cast(null as int) as issue,  -- Counts the forecasts for that week.
    cast(null as bigint) as term_id,  -- See `terms`.
    cast(null as float) as ctr,  -- The expected rate.
    cast(null as float) as spread,  -- The true rate's relative variance.
    cast(null as float) as expected_impressions,  -- In scope.
    cast(null as float) as volume_spread,  -- Their relative variance, beyond Poisson noise.
    cast(null as float) as expected_clicks  -- Null in older issues, where it is `ctr` times the impressions.
where false
