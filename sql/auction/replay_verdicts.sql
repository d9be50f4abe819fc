-- The best setting of each auction replay for each objective, judged in equilibrium. Oracles do not compete.
-- grain: run_id, objective
-- kind: table
with objectives as (
    select unnest(['balanced', 'revenue', 'efficiency']) as objective
),

candidates as (
    select
        summary.run_id,
        summary.mechanism,
        summary.c,
        summary.reserve,
        summary.squash,
        is_plain_gsp(summary.mechanism, summary.c, summary.reserve - runs.reserve, summary.squash) as is_plain_gsp,
        objectives.objective,
        objectives.objective <> 'balanced'
        or coalesce(summary.equilibrium_efficiency_lift, 0) >= -runs.max_efficiency_loss as is_feasible,
        if(objectives.objective = 'efficiency', summary.equilibrium_efficiency, summary.expected_equilibrium_revenue)
            as score,
        if(
            objectives.objective = 'efficiency',
            summary.equilibrium_efficiency_diff_low,
            summary.expected_equilibrium_revenue_diff_low
        ) as gain_low
    from replay_summary as summary
    inner join replay_runs as runs on summary.run_id = runs.run_id
    cross join objectives
    where summary.expected_equilibrium_revenue is not null and summary.mechanism not in (
        select samples.mechanism from stored.replayed_samples as samples
        where samples.is_oracle
    )
),

-- No option goes below 0, and 1 is the neutral squash, so those values are not edges.
ranked as (
    select
        *,
        c > 0 and c = max(c) over by_objective as is_c_at_edge,
        reserve > 0 and min(reserve) over by_objective < max(reserve) over by_objective
        and reserve in (min(reserve) over by_objective, max(reserve) over by_objective) as is_reserve_at_edge,
        squash not in (0, 1) and squash in (min(squash) over by_objective, max(squash) over by_objective)
            as is_squash_at_edge,
        row_number() over (
            partition by run_id, objective
            order by is_feasible desc, score desc, is_plain_gsp desc, c asc, reserve asc, squash desc, mechanism asc
        ) as score_rank
    from candidates
    window by_objective as (partition by run_id, objective)
)

select
    run_id,  -- The replay, as in replay_runs.
    objective,  -- revenue, efficiency, or balanced: revenue, among settings within the run's max_efficiency_loss.
    mechanism,  -- As in replay_summary.
    c,  -- As in replay_summary.
    reserve,  -- As in replay_summary.
    squash,  -- As in replay_summary.
    is_plain_gsp,  -- Whether no other setting does better.
    gain_low <= 0 as is_within_noise,  -- Whether the 95% interval of its gain reaches 0. Null if there is none.
    is_c_at_edge,  -- Whether c is the highest tried.
    is_reserve_at_edge,  -- Whether reserve is the lowest or highest of several tried, and above 0.
    is_squash_at_edge  -- Whether squash is the lowest or highest tried, and neither 0 nor 1.
from ranked
where score_rank = 1
