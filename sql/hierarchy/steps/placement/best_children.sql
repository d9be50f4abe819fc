-- One step of a greedy descent: each new term moves from its cluster to the child at $level under which its features
-- have the highest log-likelihood ratio. A feature scores for at most eight children, so the work is linear.
-- `confident_level` is the lowest level down to which, at every step, a feature distinguished the child.
-- input parents: each new term's cluster one level up, from this step or placement/best_branches
-- input features: the new terms' features (term_id, feature)
-- input branch_frequencies: how many terms of each branch have each of them (feature, branch, frequency)
-- input branch_terms: the known terms of the chosen branches (term_id, cluster1 to cluster4)
-- input postings: which of those have each feature (feature, term_id)
-- grain: term_id
with paths as (
    select
        term_id,
        ancestor($level, cluster1, cluster2, cluster3, cluster4) as child,
        ancestor($level + 1, cluster1, cluster2, cluster3, cluster4) as parent
    from inputs.branch_terms
),

members as (
    select paths.* from paths
    semi join inputs.parents as parents on paths.parent = parents.cluster_id
),

sizes as (
    select parent, child, count(*) as child_size, sum(count(*)) over (partition by parent) as parent_size from members
    group by parent, child
),

totals as (
    select feature, sum(frequency) as total_frequency from inputs.branch_frequencies
    group by feature
),

counts as (
    select
        postings.feature, members.parent, members.child,
        count(*) as frequency,
        sum(count(*)) over (partition by postings.feature, members.parent) as parent_frequency
    from inputs.postings as postings
    inner join members on postings.term_id = members.term_id
    group by postings.feature, members.parent, members.child
),

feature_scores as (
    select
        counts.feature, counts.parent, counts.child,
        -- A feature's weight grows with the number of the parent's terms that lack it.
        log_likelihood_ratio(
            counts.frequency,
            sizes.child_size + power(3, $level),
            local_inverse_prior(
                4 * (sizes.parent_size - counts.parent_frequency) + 1, counts.parent_frequency, totals.total_frequency
            )
        ) as score,
        -- A feature that a few of the child's terms have by chance, and many terms elsewhere, does not distinguish it.
        is_overrepresented(counts.frequency, sizes.child_size, counts.parent_frequency, sizes.parent_size)
        and (counts.frequency * 3 >= sizes.child_size or counts.frequency * 10 >= totals.total_frequency)
            as is_distinctive
    from counts
    inner join sizes on counts.parent = sizes.parent and counts.child = sizes.child
    inner join totals on counts.feature = totals.feature
    qualify rank() over (partition by counts.feature, counts.parent order by score desc, counts.child asc) <= 8
),

-- DISTINCT keeps the planner from first joining on the feature alone, which is quadratic in its frequency.
queries as (
    select distinct
        parents.term_id,
        parents.cluster_id as parent,
        parents.confident_level,
        features.feature
    from inputs.parents as parents
    inner join inputs.features as features on parents.term_id = features.term_id
),

candidates as (
    select
        queries.term_id,
        scores.child as cluster_id,
        sum(scores.score) as score,
        min(if(scores.is_distinctive and queries.confident_level = $level + 1, $level, queries.confident_level))
            as confident_level
    from queries
    inner join feature_scores as scores on queries.feature = scores.feature and queries.parent = scores.parent
    group by queries.term_id, scores.child
)

select term_id, cluster_id, confident_level from candidates
qualify row_number() over (partition by term_id order by score desc, cluster_id asc) = 1
