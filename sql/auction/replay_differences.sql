-- Each setting against plain GSP on the same random numbers: early and late, and who gains and who pays.
-- After a cold start the market is known, and the interval is a confidence interval for the mean of the draws. After a
-- logged start each replication draws another market, so it is a prediction interval for the one real market.
-- grain: run_id, mechanism, c, reserve, squash, breakdown, part, measure
-- kind: table
with measures as (
    select unnest([
        'revenue', 'expected_revenue', 'efficiency', 'surplus', 'expected_equilibrium_revenue',
        'equilibrium_efficiency', 'equilibrium_revenue', 'equilibrium_revenue_without_bonus'
    ]) as measure
),

draws as (
    select
        samples.run_id,
        samples.mechanism,
        samples.c,
        coalesce(samples.reserve, runs.reserve) as reserve,
        coalesce(samples.squash, 1) as squash,
        samples.breakdown,
        samples.part,
        samples.draw,
        measures.measure,
        runs.reserve as baseline_reserve,
        if(runs.start = 'logged' and runs.replications > 1, 1, 0) as market_variance_factor,
        case measures.measure
            when 'revenue' then samples.revenue
            when 'expected_revenue' then samples.expected_revenue
            when 'efficiency' then samples.efficiency
            when 'surplus' then samples.efficiency - samples.expected_revenue
            when 'expected_equilibrium_revenue' then samples.expected_equilibrium_revenue
            when 'equilibrium_efficiency' then samples.equilibrium_efficiency
            when 'equilibrium_revenue' then samples.equilibrium_revenue
            else samples.equilibrium_revenue_without_bonus
        end as amount
    from stored.replayed_samples as samples
    inner join replay_runs as runs on samples.run_id = runs.run_id
    cross join measures
),

paired as (
    select
        *,
        max(case when is_plain_gsp(mechanism, c, reserve - baseline_reserve, squash) then amount end)
            over (partition by run_id, breakdown, part, measure, draw) as baseline_amount
    from draws
    where amount is not null
),

-- Adding in order of draw makes even the last digit repeatable.
means as (
    select
        run_id,
        mechanism,
        c,
        reserve,
        squash,
        breakdown,
        part,
        measure,
        avg(amount order by draw) as mean,
        avg(baseline_amount order by draw) as plain_gsp,
        student_t_975(count(*) - 1) * stddev_samp(amount - baseline_amount order by draw)
        * sqrt(max(market_variance_factor) + 1 / count(*)) as margin
    from paired
    group by all
)

select
    run_id,  -- The replay, as in replay_runs.
    mechanism,  -- As in replay_summary.
    c,  -- As in replay_summary.
    reserve,  -- As in replay_summary.
    squash,  -- As in replay_summary.
    breakdown,  -- episodes, true rank (an ad's rank by bid × clickability) or advertiser.
    part,  -- Of episodes: all, early (the first tenth) or late (the last tenth). Else the rank or the advertiser.
    measure,  -- As the columns of replay_summary. An advertiser's expected_revenue is what it pays.
    mean,  -- Per episode.
    plain_gsp,  -- The same mean under plain GSP.
    mean - plain_gsp as diff,  -- The paired difference.
    mean - plain_gsp - margin as diff_low,  -- The lower end of its 95% interval; null if there is only one draw.
    mean - plain_gsp + margin as diff_high,  -- The upper end.
    (mean - plain_gsp) / nullif(plain_gsp, 0) as lift  -- The difference as a share of plain GSP's mean.
from means
