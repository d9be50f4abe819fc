-- As neighbours of a known term, the first few others of its cluster in alphabetical order, if $is_requested.
-- input terms: pooled/steps/predict/read_terms
with members as (
    select paths.term_id, paths.cluster1
    from hierarchy.term_paths as paths
    semi join inputs.terms as requested on paths.cluster1 = requested.cluster1
    where $is_requested  -- noqa: RF02
),

named as (
    select members.cluster1, members.term_id, terms.term
    from terms
    inner join members on terms.term_id = members.term_id
    qualify rank() over (partition by members.cluster1 order by terms.term) <= 6
)

select requested.term_id, named.term as neighbour, cast(null as double) as similarity
from inputs.terms as requested
inner join named on requested.cluster1 = named.cluster1 and requested.term_id != named.term_id
