-- Each cell's rate by the crossed effects alone: its words, its context and its covariate. A level that the fit has not
-- seen has no effect, and the whole variance of its factor. A cell is a term in one context. A level here is a value of
-- a factor, such as one word or one campaign, and not a level of the tree.
-- input cells: as_of, term_id, context_id, exposure, events, covariate, and any other columns to pass through
-- input fits: as_of, the fit_date in force then, and its variance components
-- input effects: pooled/steps/regression/crossed_effects
-- input term_words: pooled/steps/regression/term_words
-- input word_levels: pooled/steps/regression/word_levels
-- input context_levels: pooled/steps/regression/context_levels
with effects as materialized (
    select fitted.* from inputs.effects as fitted  -- noqa: AM04
    semi join inputs.fits as fits on fitted.fit_date = fits.fit_date
),

word_effects as (
    select levels.word, effects.fit_date, sum(effects.effect) as effect, sum(effects.variance) as variance
    from inputs.word_levels as levels
    inner join effects on levels.factor = effects.factor and levels.level = effects.level
    group by levels.word, effects.fit_date
),

text_effects as (
    select
        word_effects.fit_date,
        words.term_id,
        sum(words.value * word_effects.effect) as effect,
        sum(words.value * words.value * word_effects.variance) as variance
    from inputs.term_words as words
    inner join word_effects on words.word = word_effects.word
    group by word_effects.fit_date, words.term_id
),

factors as (
    select fit_date, factor, avg(effect * effect + variance) as variance from effects
    group by fit_date, factor
),

context_effects as (
    select
        factors.fit_date,
        levels.context_id,
        sum(effects.effect) as effect,
        sum(coalesce(effects.variance, factors.variance)) as variance
    from inputs.context_levels as levels
    inner join factors on levels.factor = factors.factor
    left join effects
        on factors.fit_date = effects.fit_date and levels.factor = effects.factor and levels.level = effects.level
    group by factors.fit_date, levels.context_id
),

fixed_effects as (
    select
        fits.as_of,
        fits.fit_date,
        fits.cell_variance,
        coalesce(max(if(effects.factor = 'intercept', effects.effect, null)), ln(0.05)) as intercept,
        coalesce(max(if(effects.factor = 'covariate', effects.effect, null)), 0) as slope
    from inputs.fits as fits
    left join effects on fits.fit_date = effects.fit_date and effects.factor in ('intercept', 'covariate')
    group by fits.as_of, fits.fit_date, fits.cell_variance
)

select
    cells.*,  -- noqa: AM04
    fixed.cell_variance + coalesce(contexts.variance, 0) as cell_variance,  -- With the uncertainty of its context.
    coalesce(contexts.effect, 0) as context_effect,
    fixed.slope * cells.covariate as covariate_effect,
    exp(
        fixed.intercept + coalesce(texts.effect, 0) + coalesce(contexts.effect, 0)
        + fixed.slope * cells.covariate
    ) as prior_rate,
    coalesce(texts.variance, 0) as text_variance
from inputs.cells as cells
inner join fixed_effects as fixed on cells.as_of = fixed.as_of
left join text_effects as texts on fixed.fit_date = texts.fit_date and cells.term_id = texts.term_id
left join context_effects as contexts on fixed.fit_date = contexts.fit_date and cells.context_id = contexts.context_id
