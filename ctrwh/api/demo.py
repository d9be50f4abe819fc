"""The synthetic market."""

from typing import TYPE_CHECKING

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    from ctrwh.demo.market import Market


class DemoMethods(ProjectHandle):
    def demo(self, terms: int = 10_000, weeks: int = 13, seed: int = 0, true_tree: bool = False) -> "Market":
        """Write a synthetic market that ends last Sunday into synthetic/, load it and build.

        `true_tree` supplies the generator's hierarchy, so that nothing is clustered. A directory with other data is
        refused.
        """
        from ctrwh.demo.setup import create_demo

        return create_demo(self.project, terms, weeks, seed, true_tree)
