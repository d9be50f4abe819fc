-- Words, and clusters of levels 1 and 2, whose terms get more or fewer clicks than average ones in the same positions,
-- over the window. A gap is clear if it is beyond chance, and twice the root sum of squares of its terms' gaps.
-- So one large term does not make each of its words stand out.
-- grain: kind, label
-- kind: view
-- schema: reporting
with recent as (
    select
        term_id, term, impressions, clicks,
        exposure * rate(sum(clicks) over (), sum(exposure) over ()) as average_clicks
    from reporting.window_terms
    where impressions > 0
),

members as (
    select
        'word' as kind,
        unnest(list_distinct(string_split(replace_punctuation(term), ' '))) as word,
        cast(null as bigint) as cluster_id,
        impressions,
        clicks,
        average_clicks
    from recent
    union all
    select
        'cluster' as kind,
        '' as word,
        unnest([p.cluster1, p.cluster2]) as cluster_id,
        r.impressions,
        r.clicks,
        r.average_clicks
    from recent as r
    inner join hierarchy.term_paths as p on r.term_id = p.term_id
),

groupings as (
    select
        kind,
        word,
        cluster_id,
        count(*) as terms,
        cast(sum(impressions) as bigint) as impressions,
        cast(sum(clicks) as bigint) as clicks,
        sum(average_clicks) as average_clicks,
        sum((clicks - average_clicks) * (clicks - average_clicks)) as sum_of_squares
    from members
    where word <> '' or cluster_id is not null
    group by kind, word, cluster_id
),

scored as (
    select
        kind,
        word,
        cluster_id,
        terms,
        impressions,
        clicks,
        average_clicks,
        round(power(clicks - average_clicks, 2) - 4 * sum_of_squares, 6) >= 0 as is_shared,
        abs(count_z(cast(clicks as double), average_clicks, 1e8)) as z
    from groupings
    where terms > 1 and average_clicks > 0 and greatest(clicks, average_clicks) >= 3
)

select
    s.kind,  -- word or cluster.
    coalesce(c.label, s.word) as label,  -- The term, or what the cluster is about.
    s.terms,  -- How many had impressions.
    s.impressions,
    s.clicks,
    rate(s.clicks, s.impressions) as ctr,
    s.average_clicks,  -- What average terms would get from these impressions and positions.
    s.clicks - s.average_clicks as extra_clicks,  -- Clicks less those.
    case when s.z < 3.5 then 'may be chance' when s.is_shared then 'clear' else 'few terms' end as evidence
from scored as s
left join clusters as c on s.cluster_id = c.cluster_id
where s.z >= 2
-- A cluster often has the label of its largest child.
qualify row_number() over (partition by s.word, c.label order by s.is_shared desc, s.z desc, s.cluster_id asc) = 1
order by
    s.z < 3.5 asc, s.z >= 3.5 and s.is_shared desc, round(abs(s.clicks - s.average_clicks), 6) desc, s.kind asc,
    coalesce(c.label, s.word) asc
