"""Recommended actions."""

from typing import TYPE_CHECKING

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    from ctrwh.recommendations.actions import Recommendations


class RecommendationMethods(ProjectHandle):
    def recommend(
        self,
        target_cpa: float | None = None,
        target_roas: float | None = None,
        *,
        source: str | None = None,
        advertiser: str | None = None,
        campaign: str | None = None,
    ) -> "Recommendations":
        """Return this week's negative keywords, new keywords and bid changes, largest weekly impact first.

        `target_cpa` or `target_roas` replaces the targets of the settings, with no new build. `source`, `advertiser`
        and `campaign` select actions. The result has the frames `actions` and `accounts`, the sentences `notes`, and
        `to_google_ads_editor()`.
        """
        from ctrwh.recommendations.actions import compute_recommendations

        filters = {"source": source, "advertiser": advertiser, "campaign": campaign}
        return compute_recommendations(self._get_upgraded_project(), target_cpa, target_roas, filters)
