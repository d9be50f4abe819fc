"""The driver of `pooled.latest_issue`: keeping each forecast as it was issued."""

from ctrwh.execution.context import BuildContext

STEPS = "pooled/steps/issues/"


def issue_forecast(context: BuildContext) -> None:
    """Store the forecast, unless it is the one last issued for its week."""
    week = context.fetch_value(context.get_relation("pooled.horizon"))
    if week is None:
        return
    [(last_issue, changed_term_count)] = context.fetch_rows(context.bind_step(STEPS + "issue_changes", week=week))
    if changed_term_count:
        rows = context.run_step(STEPS + "new_issue", week=week, issue=last_issue + 1)
        if row_count := context.count_rows(rows):
            context.store_rows("forecasts", rows, weeks={week: row_count})
