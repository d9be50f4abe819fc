-- Repeatable random numbers, intervals and the baseline, for the auction replay.

-- A number in (0, 1] that depends only on the text.
create macro hash_to_uniform(content) as cast(stable_hash(content) % 1000000000000 + 1 as double) / 1000000000000;

-- A standard normal number that depends only on the text, by the Box-Muller transform.
create macro hash_to_normal(content) as
sqrt(-2 * ln(hash_to_uniform('radius ' || content))) * cos(2 * pi() * hash_to_uniform('angle ' || content));

-- The 97.5% quantile of Student's t: tabulated up to 4 degrees of freedom, then within 0.001 by its series in 1 / df.
create macro student_t_975(df) as
case
    when df = 1 then cast(12.7062 as double)
    when df = 2 then 4.3027
    when df = 3 then 3.1824
    when df = 4 then 2.7764
    when df > 4 then 1.95996 + (2.37227 + (2.8225 + (2.55585 + 1.58953 / df) / df) / df) / df
end;

-- Whether a setting is its replay's baseline. `reserve_excess` is its reserve less the lowest one tried.
create macro is_plain_gsp(mechanism, c, reserve_excess, squash) as
(mechanism = 'paper' and c = 0 and reserve_excess = 0 and squash = 1);
