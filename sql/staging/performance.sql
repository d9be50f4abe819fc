-- Every loaded row that is in use, of one report kind for each source, so that no traffic is counted twice.
-- Replaced rows, overlapped periods, total rows and traffic with hidden terms are not here.
-- kind: by week
select
    week,  -- First day of the row's week; null where the row fits no one week.
    date,  -- Null unless the row is for one day.
    period_start,  -- First day that the row covers; null if the file gave no date.
    period_end,  -- Last day that the row covers.
    term_id,  -- A hash of the term, to join on.
    term,  -- The search term where the file has one, else the keyword; in lower case.
    position,  -- The true rank, 1 at the top. Never an average position.
    match_type,  -- exact, phrase, broad, exact (close variant) and so on; the delivered one where both were given.
    advertiser,  -- The advertiser, or the account.
    campaign,  -- The campaign's name, or its id.
    ad_group,  -- The ad group's name, or its id.
    ad,  -- The ad's id.
    ad_text,  -- The ad's words.
    keyword,  -- The keyword bid on.
    bid,  -- The most that a click may cost.
    cost,  -- In the row's own currency. Sum main_cost instead.
    currency,  -- Null where the file did not say.
    main_cost,  -- The cost if it is in the reporting currency, else null.
    conversions,  -- As the platform attributes them; may be fractional.
    impressions,  -- May be zero.
    clicks,  -- May exceed impressions: platforms count the two separately.
    source,  -- Where the traffic is from: a platform, or the name given at load.
    load_id,  -- The file, in `loads`.
    in_scope,  -- Whether methods 0 to 10 read the row.
    conversion_value,  -- Sales or revenue, in the row's own currency. Sum main_conversion_value instead.
    main_conversion_value,  -- The conversion value if it is in the reporting currency, else null.
    device,  -- desktop, mobile, tablet, tv or other.
    country,  -- The ISO 3166 code of two letters.
    network,  -- search, search partners, display and so on.
    channel,  -- paid or organic.
    in_main_channel,  -- False for organic rows where paid ones are loaded. Models and reports then leave them out.
    attributes,  -- The columns named with `load --keep`, and other partition keys.
    keyword_match_type,  -- The keyword's own match type, where the file tells it from the delivered one.
    term_status,  -- added or excluded, where the file says that the search term is already a keyword or a negative.
    report_kind,  -- search_terms or keywords.
    clicked_only  -- Whether the row's file omits rows with no click.
from staging.active_rows
where is_main_report
