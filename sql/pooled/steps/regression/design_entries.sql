-- The nonzero entries of the design matrix. A cell's log rate is the sum, over its entries, of `value` times the effect
-- of that level of that factor.
-- input sampled_cells: pooled/steps/regression/sampled_cells
-- input terms: pooled/steps/regression/term_attributes
-- input term_words: pooled/steps/regression/term_words
-- input word_levels: pooled/steps/regression/word_levels
-- input context_levels: pooled/steps/regression/context_levels
with cells as materialized (
    select sampled.*, terms.node1, terms.node2, terms.node3, terms.node4
    from inputs.sampled_cells as sampled
    inner join inputs.terms as terms on sampled.term_id = terms.term_id
)

select cells.fit_index, cells.cell_index, cells.term_id, words.value, levels.factor, levels.level
from cells
inner join inputs.term_words as words on cells.term_id = words.term_id
inner join inputs.word_levels as levels on words.word = levels.word
union all
select
    fit_index, cell_index, term_id,
    unnest([1e0, covariate - mean_covariate, 1e0, 1e0, 1e0, 1e0, 1e0]) as value,
    unnest(['intercept', 'covariate', 'term', 'level1', 'level2', 'level3', 'level4']) as factor,
    unnest([
        '', '', cast(term_id as varchar),
        cast(node1 as varchar), cast(node2 as varchar), cast(node3 as varchar), cast(node4 as varchar)
    ]) as level
from cells
union all
select cells.fit_index, cells.cell_index, cells.term_id, 1e0 as value, levels.factor, levels.level
from cells
inner join inputs.context_levels as levels on cells.context_id = levels.context_id
