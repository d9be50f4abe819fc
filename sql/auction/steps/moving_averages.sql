-- The lines of the paper's figures 1 and 2: moving averages over `window_size` episodes, at every `stride`th episode.
-- The paper draws realised revenue; `is_expected` selects expected revenue.
-- grain: mechanism, c, reserve, squash, episode
with running_sums as (
    select
        mechanism,
        c,
        reserve,
        squash,
        episode,
        sum(avg(if($is_expected, expected_revenue, revenue))) over by_episode as revenue,
        sum(avg(efficiency)) over by_episode as efficiency
    from replay_episodes
    where run_id = $run_id
    group by mechanism, c, reserve, squash, episode
    window by_episode as (partition by mechanism, c, reserve, squash order by episode)
)

select
    mechanism,
    c,
    reserve,
    squash,
    episode,
    (revenue - lag(revenue, $window_size, 0) over by_episode) / $window_size as revenue,
    (efficiency - lag(efficiency, $window_size, 0) over by_episode) / $window_size as efficiency
from running_sums
window by_episode as (partition by mechanism, c, reserve, squash order by episode)
qualify episode >= $window_size and (episode - $window_size) % $stride = 0
order by mechanism, c, reserve, squash, episode
