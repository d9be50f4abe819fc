-- For each unseen term, the $neighbour_count terms of its level-2 cluster with the most similar words. The similarity
-- is the geometric mean of two overlaps: the IDF-weighted share of the query's words, and the share of the
-- neighbour's. There are no rows for a query of over $max_term_count terms.
-- input terms: the queried terms (term_id, term)
-- input leaf_paths: from placement/leaf_paths
-- input features: from lookup/word_features
-- input branch_sizes: from lookup/branch_sizes
-- input branch_frequencies: from lookup/branch_frequencies
-- input branch_terms: from lookup/branch_terms
-- input postings: from lookup/postings
-- grain: term_id, neighbour
with placed as (
    select term_id, coalesce(cluster2, cluster1) as cluster_id from inputs.leaf_paths
    where (select count(*) from inputs.terms) <= $max_term_count
),

frequencies as (
    select feature, sum(frequency) as total_frequency from inputs.branch_frequencies
    group by feature
),

totals as (
    select sum(cluster_size) as term_count from inputs.branch_sizes
),

weights as (
    select
        placed.*,
        features.feature,
        inverse_document_frequency(coalesce(frequencies.total_frequency, totals.term_count), totals.term_count)
            as weight
    from placed
    inner join inputs.features as features on placed.term_id = features.term_id
    left join frequencies on features.feature = frequencies.feature
    cross join totals
),

shares as (
    select term_id, cluster_id, feature, weight / sum(weight) over (partition by term_id) as share from weights
),

members as (
    select postings.feature, known.term, coalesce(known.cluster2, known.cluster1) as member_cluster_id
    from inputs.branch_terms as known
    semi join placed on coalesce(known.cluster2, known.cluster1) = placed.cluster_id
    inner join inputs.postings as postings on known.term_id = postings.term_id
    -- A supplied cluster can have any size.
    qualify
        row_number() over (partition by member_cluster_id, postings.feature order by length(known.term), known.term)
        <= 200
),

candidates as (
    select shares.term_id, members.term as neighbour, sum(shares.share) * count(*) as overlap
    from shares
    inner join members on shares.feature = members.feature and shares.cluster_id = members.member_cluster_id
    group by shares.term_id, members.term
)

select
    term_id,
    neighbour,
    round(sqrt(overlap / array_length(list_distinct(words_of(neighbour)))), 3) as similarity
from candidates
qualify row_number() over (partition by term_id order by similarity desc, neighbour asc) <= $neighbour_count
