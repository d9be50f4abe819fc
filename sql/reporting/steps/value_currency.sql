-- The currency of the conversion values, for data with no cost and hence no reporting currency.
select only_value(currency) as currency from account_totals
where in_main_channel and main_conversion_value is not null
