-- Cluster ids, paths, and the scores of clustering and placement.

-- A supplied cluster's id: the hash of its name, with the level in the two lowest bits.
create macro supplied_id(level, name) as stable_hash(name) // 4 * 4 + level - 1;

-- A built cluster's id is negative. Number 0 is the level's catch-all, for terms that are related to no others.
create macro built_id(level, number) as -(cast(number as bigint) * 4 + level);

create macro built_name(prefix, id) as
prefix || cast((-id - 1) % 4 + 1 as varchar) || '-' || if(id >= -4, 'other', cast((-id - 1) // 4 as varchar));

-- Whether a cluster's name is one that `built_name` generates. The LIKE rules out most names cheaply.
create macro is_built_name(name) as name like 'c%-%' and regexp_matches(name, '^c+[1-4]-(?:[0-9]+|other)$');

-- An aggregate: a group's values of `content` with ordinals 1, 2 and 3, joined by `separator` in that order.
create macro join_first_three(separator, content, ordinal) as
concat_ws(
    separator,
    max(if(ordinal = 1, content, null)), max(if(ordinal = 2, content, null)), max(if(ordinal = 3, content, null))
);

-- A term's cluster at a level. Where a supplied path lacks that level, the cluster below is used.
create macro ancestor(level, c1, c2, c3, c4) as
coalesce(if(level >= 4, c4, null), if(level >= 3, c3, null), if(level >= 2, c2, null), c1);

-- A term's branch: its broadest cluster.
create macro branch_of(c1, c2, c3, c4) as coalesce(c4, c3, c2, c1);

-- ln(1 + P(feature | cluster) / P(feature)), a smoothed log-likelihood ratio. `frequency` of the cluster's terms have
-- the feature, and `inverse_prior` is 1 / P(feature). That argument and the result are integers in thousandths: sums
-- of integers are exact in any order, so every engine and thread count gives the same tree.
create macro log_likelihood_ratio(frequency, cluster_size, inverse_prior) as
cast(floor(1000 * ln(1 + cast(frequency as double) * inverse_prior / 1000 / cluster_size)) as int);

-- 1 / P(feature) inside a parent cluster, in thousandths. The count is the geometric mean of the feature's frequency
-- in the parent and in the tree, which weakens a feature that lies mostly outside the parent.
create macro local_inverse_prior(parent_size, parent_frequency, total_frequency) as
cast(ceil(
    1000 * least(parent_size, 10000)
    / sqrt(parent_frequency * cast(least(total_frequency, 400 * parent_frequency) as double))
) as int);

-- Whether a feature is at least twice as common in a cluster as in the rest of a population that contains the cluster.
create macro is_overrepresented(frequency, cluster_size, total_frequency, total_size) as
cast(frequency as double) * (total_size - cluster_size)
>= 2 * cast(total_frequency - frequency as double) * cluster_size;

create macro inverse_document_frequency(total_frequency, term_count) as
ln(1 + cast(term_count as double) / total_frequency);

-- Two non-negative integers, `low` below 2^30, as one that sorts by `high` and then `low`. So
-- unpack_low(max(pack_pair(score, id))) is an argmax that breaks ties by the highest id on every engine.
create macro pack_pair(high, low) as cast(high as bigint) * 1073741824 + low;

create macro unpack_high(packed) as packed // 1073741824;

create macro unpack_low(packed) as cast(packed % 1073741824 as int);
