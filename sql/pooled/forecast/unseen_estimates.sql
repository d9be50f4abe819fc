-- The CTR of each term that has had no impression in scope: the intercept, its words' effects, the multiplier of its
-- deepest node with history, and the mean effect of the contexts in which its clusters are served. A term that has
-- neither a fitted word nor such a node gets the overall rate. `predict` runs this on other terms.
-- kind: inline
-- schema: pooled
with text_effects as (
    select term_id, sum(effect) as effect, sum(variance) as variance from pooled.word_effects
    group by term_id
),

-- The variance components below a node are the further variance of a new term under it.
components as (
    select
        sum(if(parameter = 'cell_variance', value, 0)) as cell_variance,
        sum(if(parameter = 'term_variance', value, 0)) as term_variance,
        sum(if(parameter = 'level1_variance', value, 0)) as level1,
        sum(if(parameter = 'level2_variance', value, 0)) as level2,
        sum(if(parameter = 'level3_variance', value, 0)) as level3,
        sum(if(parameter = 'level4_variance', value, 0)) as level4,
        sum(if(parameter = 'prior_scale', value, 0)) as prior_scale
    from pooled.fitted_parameters
),

paths as (
    select
        unseen.term_id, unseen.cluster1, unseen.cluster2, unseen.cluster3, unseen.cluster4,
        own.volume_effect, components.prior_scale, components.cell_variance,
        coalesce(own.credibility, 0) as credibility,
        coalesce(own.node, node1.node, node2.node, node3.node, node4.node) is not null as has_node,
        coalesce(
            own.multiplier, node1.multiplier, node2.multiplier, node3.multiplier, node4.multiplier, root.multiplier
        ) as multiplier,
        coalesce(
            own.relative_variance,
            components.term_variance + coalesce(node1.relative_variance, components.level1 + coalesce(
                node2.relative_variance, components.level2 + coalesce(
                    node3.relative_variance, components.level3
                    + coalesce(node4.relative_variance, components.level4 + root.relative_variance)
                )
            ))
        ) as variance,
        shrunk_mean(node1.context_effect, node1.parent_weight, shrunk_mean(
            node2.context_effect, node2.parent_weight, shrunk_mean(
                node3.context_effect, node3.parent_weight,
                shrunk_mean(node4.context_effect, node4.parent_weight, root.context_effect)
            )
        )) as context_effect
    from pooled.unseen_terms as unseen
    cross join components
    inner join pooled.node_estimates as root on root.level = 5
    left join pooled.node_estimates as own on unseen.term_id = own.node and own.level = 0
    left join pooled.node_estimates as node1 on unseen.cluster1 = node1.node and node1.level = 1
    left join pooled.node_estimates as node2 on unseen.cluster2 = node2.node and node2.level = 2
    left join pooled.node_estimates as node3 on unseen.cluster3 = node3.node and node3.level = 3
    left join pooled.node_estimates as node4 on unseen.cluster4 = node4.node and node4.level = 4
),

rates as (
    select
        paths.*,
        texts.term_id is not null as has_words,
        paths.variance + coalesce(texts.variance, 0) * power(1 - paths.credibility, 2) as long_variance,
        if(paths.has_node or texts.term_id is not null, least(paths.multiplier * exp(
            account.intercept + coalesce(texts.effect, 0) + paths.context_effect
            + coalesce(paths.volume_effect, account.volume_effect)
        ), 0.99), account.overall_ctr) as ctr
    from paths
    cross join pooled.account_estimates as account
    left join text_effects as texts on paths.term_id = texts.term_id
)

select
    term_id, ctr, credibility, context_effect, has_node, has_words,
    (1 - ctr) * prior_scale * (long_variance + cell_variance) as relative_variance
from rates
