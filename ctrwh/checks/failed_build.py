"""The results of a build that failed a critical check. The build is deleted, so they are saved in builds/."""

from pathlib import Path

import msgspec

from ctrwh.checks.results import CheckResult
from ctrwh.checks.suites import compute_checks_digest, read_checks
from ctrwh.core.files import write_atomically
from ctrwh.core.hashing import compute_digest
from ctrwh.models.graph import Graph
from ctrwh.models.library import read_models
from ctrwh.storage.builds import read_published_build
from ctrwh.storage.project import Project


class FailedBuild(msgspec.Struct):
    inputs_digest: str
    results: list[CheckResult]


def write_failed_results(project: Project, results: list[CheckResult]) -> None:
    write_atomically(_get_path(project), msgspec.json.encode(FailedBuild(_compute_inputs_digest(project), results)))


def delete_failed_results(project: Project) -> None:
    _get_path(project).unlink(missing_ok=True)


def read_failed_results(project: Project) -> list[CheckResult]:
    """Return the failed build's results, or none if a load, model, setting or check has changed since."""
    try:
        failed = msgspec.json.decode(_get_path(project).read_bytes(), type=FailedBuild)
    except FileNotFoundError, msgspec.DecodeError:
        return []
    return failed.results if failed.inputs_digest == _compute_inputs_digest(project) else []


def _get_path(project: Project) -> Path:
    return project.builds_directory / "refused.json"


def _compute_inputs_digest(project: Project) -> str:
    models, published = read_models(project), read_published_build(project)
    versions = Graph(models, project.settings).compute_versions(project.read_store())
    checks_digest = compute_checks_digest(read_checks(project, models), project.settings)
    return compute_digest(versions, checks_digest, published and published.id)
