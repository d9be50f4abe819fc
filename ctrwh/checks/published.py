"""Checking the published build on request."""

from ctrwh.checks.failed_build import read_failed_results
from ctrwh.checks.results import CheckResult
from ctrwh.checks.runner import CheckRunner
from ctrwh.checks.validator import start_workers
from ctrwh.core.formatting import format_count
from ctrwh.core.progress import print_notice, show_progress
from ctrwh.execution.session import open_session
from ctrwh.models.library import read_models
from ctrwh.storage.builds import read_published_build
from ctrwh.storage.project import Project


def check_published_build(project: Project) -> list[CheckResult]:
    """See `Warehouse.check`."""
    start_workers(project)
    if failed_results := read_failed_results(project):
        print_notice("The latest build failed a critical check and was not published. These are its results.")
        return failed_results
    with open_session(project) as session, show_progress("Checking"):
        build, runner = read_published_build(project), CheckRunner(project, session.connection, read_models(project))
        assert build is not None
        runnable = [check for check in runner.checks if runner.get_input_tables(check) <= build.versions.keys()]
        if skipped_count := len(runner.checks) - len(runnable):
            print_notice(
                f"Skipped {format_count(skipped_count, 'check')} on tables that `ctrwh build` has yet to make."
            )
        return [runner.run_check(check, build.id)[0] for check in runnable]
