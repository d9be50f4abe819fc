"""This week's actions, at the targets of the settings or of one call."""

from dataclasses import dataclass

import polars as pl

from ctrwh.core.errors import UsageError, suggest_name
from ctrwh.execution.session import open_session
from ctrwh.recommendations.editor import EditorFile, build_editor_file
from ctrwh.recommendations.notes import describe_accounts
from ctrwh.recommendations.recomputation import bind_recommendations
from ctrwh.storage.project import Project


@dataclass(frozen=True)
class Recommendations:
    actions: pl.DataFrame  # As the table `recommendations`.
    accounts: pl.DataFrame  # As the table `recommendation_status`.
    notes: list[str]  # What was assumed, and why an account has no actions.

    def to_google_ads_editor(self) -> EditorFile:
        """Return the actions as a CSV file for Google Ads Editor, and a note on any that it cannot import."""
        platforms = self.accounts.select("source", "platform").unique()
        return build_editor_file(self.actions.join(platforms, on="source", maintain_order="left"))


def compute_recommendations(
    project: Project, target_cpa: float | None, target_roas: float | None, filters: dict[str, str | None]
) -> Recommendations:
    if target_cpa is not None and target_roas is not None:
        raise UsageError("Give a target CPA or a target ROAS, not both.")
    for name, target in (("CPA", target_cpa), ("ROAS", target_roas)):
        if target is not None and not target > 0:
            raise UsageError(f"The target {name} must be above 0, not {target:g}.")
    if target_cpa or target_roas:
        targets = {"recommend.target_cpa": target_cpa or 0, "recommend.target_roas": target_roas or 0}
        project = project.override_settings(targets)
    with open_session(project) as session:
        actions, accounts = map(session.fetch_frame, bind_recommendations(session, filters, target_cpa))
        has_brand = bool(session.settings.report.brand)
        campaigns = session.fetch_frame("select distinct source, advertiser, campaign from performance")
    for column, value in filters.items():
        if value is not None:
            names = campaigns[column].drop_nulls().unique().sort().to_list()
            if value not in names:
                raise UsageError(f"There is no {column} {value!r}.{suggest_name(value, names)}")
            campaigns = campaigns.filter(pl.col(column) == value)
    notes = describe_accounts(accounts.sort("source", "advertiser").to_dicts())
    if not has_brand and "add_negative" in actions["action"]:
        notes.append("Set report.brand to your brand's words, so that no negative can block them.")
    return Recommendations(actions.sort("rank"), accounts.sort("source", "advertiser"), notes)
