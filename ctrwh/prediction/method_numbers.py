"""The driver of the table `methods`."""

from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation


def assign_method_numbers(context: BuildContext) -> dict[str, Relation]:
    """Store a number under data/ for each method that a file or a model provides for the first time."""
    added_methods = context.run_step("evaluation/steps/added_methods")
    new_numbers = context.bind_step("evaluation/steps/new_method_numbers", added_methods=added_methods)
    if context.count_rows(new_numbers):
        context.store_rows("method_numbers", new_numbers)
    return {"added_methods": added_methods}
