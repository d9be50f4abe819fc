-- For each new term, the branch with the highest TF-IDF score over its features. A term with no score has no row.
-- A branch is a level-4 cluster. best_children.sql explains `confident_level`.
-- input features: the new terms' features (term_id, feature)
-- input branch_frequencies: how many terms of each branch have each of them (feature, branch, frequency)
-- input branch_sizes: the number of terms in each branch (branch, cluster_size)
-- grain: term_id
with totals as (
    select sum(cluster_size) as term_count from inputs.branch_sizes
),

fillers as (
    select word_feature(word) as feature from (select unnest(filler_words()) as word) as listed
),

frequencies as (
    select
        counts.feature,
        counts.branch,
        cast(counts.frequency as double) as frequency,
        cast(sum(counts.frequency) over (partition by counts.feature) as double) as total_frequency,
        sizes.cluster_size,
        totals.term_count
    from inputs.branch_frequencies as counts
    anti join fillers on counts.feature = fillers.feature
    inner join inputs.branch_sizes as sizes on counts.branch = sizes.branch
    cross join totals
),

feature_scores as (
    select
        feature,
        branch,
        cast(floor(
            1000 * inverse_document_frequency(total_frequency, term_count) * sqrt(frequency / (total_frequency + 5))
        ) as int) as score
    from frequencies
    -- A feature that is scattered over the tree scores for no branch: it must be overrepresented in the branch, and
    -- at least 2% of its terms must be there.
    where is_overrepresented(frequency, cluster_size, total_frequency, term_count) and frequency * 50 >= total_frequency
    qualify rank() over (partition by feature order by frequency desc, branch asc) <= 8
),

candidates as (
    select features.term_id, feature_scores.branch as cluster_id, sum(feature_scores.score) as score
    from inputs.features as features
    inner join feature_scores on features.feature = feature_scores.feature
    group by features.term_id, feature_scores.branch
)

select term_id, cluster_id, 4 as confident_level from candidates
qualify row_number() over (partition by term_id order by score desc, cluster_id asc) = 1
