-- Up to three words for each level-3 cluster: those that many of its terms have and few others do, in the order in
-- which its terms use them. A cluster whose terms have no content word in common has no row.
-- input members: from labels/members
-- input heads: from labels/heads
-- grain: cluster_id
with words as (
    select cluster3 as cluster_id, term, unnest(words_of(term)) as word from inputs.members
    where not is_product
),

counts as (
    select
        cluster_id,
        word,
        regexp_matches(word, '^[0-9]+$') as is_number,
        count(*) as frequency,
        avg(instr(term, word)) as mean_offset,
        sum(count(*)) over (partition by word) as total_frequency
    from words
    where not regexp_matches(word, '^[0-9]') or instr(' ' || term || ' ', ' ' || word || ' ') > 0  -- Not the 5 of 1.5.
    group by cluster_id, word
),

-- A word and its plural are one candidate. Where a script has no spaces, bigrams would not read as words.
candidates as (
    select
        counts.*,
        heads.cluster_size,
        counts.frequency * sqrt(cast(counts.frequency as double) / counts.total_frequency) as score
    from counts
    inner join inputs.heads as heads on counts.cluster_id = heads.cluster_id
    where
        counts.frequency > 1 and counts.frequency * if(counts.is_number, 2, 4) >= heads.cluster_size
        and (counts.is_number or length(counts.word) > 1) and not list_contains(filler_words(), counts.word)
        and not is_product_id(counts.word) and not regexp_matches(counts.word, '[' || unspaced_letters() || ']')
    qualify row_number() over (
        partition by counts.cluster_id, word_feature(counts.word) order by counts.frequency desc, counts.word asc
    ) = 1
),

best as (
    select * from candidates
    qualify
        row_number() over (partition by cluster_id order by score desc, word asc) <= 3
        and score * 3 >= max(score) over (partition by cluster_id)
),

ordered as (
    select *, row_number() over (partition by cluster_id order by mean_offset, word) as ordinal from best
)

-- Words that are too rare to be sure of occurring together are shown as alternatives, not as a phrase.
select cluster_id, join_first_three(if(sum(frequency) > max(cluster_size), ' ', ' / '), word, ordinal) as words
from ordered
group by cluster_id
having count(*) filter (where not is_number) > 0
