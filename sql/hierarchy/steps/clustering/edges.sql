-- The bipartite graph of terms and features, with a 32-bit index for each feature. A feature of one term, or of over
-- half of the $term_count terms, is dropped. P(feature) is its frequency over $reference_size and not over
-- $term_count, so that a large market gets the scores of a small one.
-- input features: each term's hashed features (term_id, feature)
-- input term_indexes: from clustering/term_indexes
-- grain: term_index, feature
with frequencies as (
    select feature, count(*) as total_frequency from inputs.features
    group by feature
),

vocabulary as (
    select
        feature,
        cast(total_frequency as int) as total_frequency,
        cast(row_number() over (partition by feature % 64 order by feature) * 64 + feature % 64 as int) as feature_index
    from frequencies
    where total_frequency between 2 and greatest($term_count // 2, 3)
)

select
    terms.term_index,
    vocabulary.feature_index as feature,
    vocabulary.total_frequency,  -- How many terms have the feature.
    cast(1000 * $reference_size // vocabulary.total_frequency as int) as inverse_prior  -- 1000 / P(feature).
from inputs.features as features
inner join vocabulary on features.feature = vocabulary.feature
inner join inputs.term_indexes as terms on features.term_id = terms.term_id
