"""The printed workflow's steps, played on fresh clones of a local bare repository."""

import os
import shlex
import shutil
import subprocess
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
import yaml

import ctrwh
from ctrwh.scheduling.channels import NOTIFY_URLS_VARIABLE, WEBHOOK_URL_VARIABLE

COMMIT_AND_PUSH = "git -c user.name=test -c user.email=test@example.com commit -qm Update; git push -q -u origin HEAD"


def get_script_steps(workflow):
    return [step for step in workflow["jobs"]["run"]["steps"] if "run" in step]


def run_shell(script, directory):
    environment = {"HOME": str(directory.parent), "PATH": os.environ["PATH"]}
    process = subprocess.run(["bash", "-ec", script], cwd=directory, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


def test_workflow_has_the_time_and_the_secrets(tmp_path):
    workflow = yaml.safe_load(ctrwh.open(tmp_path, {"pooled.enabled": False}).schedule("github"))
    assert workflow[True]["schedule"] == [{"cron": "0 6 * * 1"}]  # YAML 1.1 reads the key `on` as true.
    _, run_step, _ = get_script_steps(workflow)
    assert run_step["run"].endswith(" --set pooled.enabled=false run")
    for variable in (NOTIFY_URLS_VARIABLE, WEBHOOK_URL_VARIABLE):
        assert run_step["env"][variable] == "${{ secrets." + variable + " }}"


def test_workflow_installs_the_locked_versions(tmp_path):
    install_step, *_ = get_script_steps(yaml.safe_load(ctrwh.open(tmp_path).schedule("github", install="ctrwh>=0.1")))
    assert install_step["run"] == "pip install 'ctrwh>=0.1' $LOCKED_VERSIONS"
    pins = dict(pin.split("==") for pin in install_step["env"]["LOCKED_VERSIONS"].split())
    packages = tomllib.loads((Path(__file__).parents[2] / "uv.lock").read_text(encoding="utf-8"))["package"]
    assert pins["duckdb"] == metadata.version("duckdb")
    for package in packages:
        if package["name"] in ("ctrwh", *pins):
            assert {item["name"] for item in package.get("dependencies", []) if "marker" not in item} <= pins.keys()
    assert "pytest" not in pins and "pyspark" not in pins


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("builds_are_committed", [False, True])
def test_three_weeks_on_fresh_clones_send_each_message_once(account, cli, webhook, monkeypatch, builds_are_committed):
    root, analyst_clone = account.root, account.root.with_name("analyst")
    _, run_step, commit_step = get_script_steps(yaml.safe_load(ctrwh.open(root).schedule("github")))

    def push_export(week_index):
        run_shell("git pull -q", analyst_clone)
        (analyst_clone / f"inbox/week-{week_index}.csv").write_text(account.format_export(week_index))
        run_shell(f"git add .; {COMMIT_AND_PUSH}", analyst_clone)

    ctrwh.open(root).load(account.add_export(0))  # The analyst tries ctrwh first, then commits the whole directory.
    ctrwh.open(root).build(["performance"], skip_checks=True)
    (account.inbox / "notes.csv").write_text("colour,size\nred,9\n")
    (account.inbox / "truncated.csv").write_text(account.format_export(9)[:-7])
    add_command = "rm .gitignore; git add --force ." if builds_are_committed else "git add ."
    run_shell(f"git init -q --bare ../origin; git init -q; git remote add origin ../origin; {add_command}", root)
    run_shell(f"{COMMIT_AND_PUSH}; git clone -q ../origin ../analyst", root)

    exit_codes = []
    for week_index, day in [(0, 0), (1, 0), (1, 1), (2, 0)]:
        run_shell(f"cd ..; rm -rf {root.name}; git clone -q origin {root.name}", root)
        monkeypatch.chdir(root)
        account.set_clock(week_index, day)
        exit_codes.append(cli(*shlex.split(run_step["run"])[1:]).code)
        if (week_index, day) in [(0, 0), (1, 1)]:
            push_export(week_index + 1)  # While the job is running.
        run_shell(commit_step["run"], root)

    assert exit_codes == [1, 0, 0, 0]
    reports = [f"Report for the week of {account.get_week(index)}" for index in range(3)]
    assert webhook.pop_subjects() == ["2 files refused", *reports] and account.fetch_clicks() == 300
    assert run_shell("git pull -q; git ls-files builds 'warehouse.duckdb*'", analyst_clone) == ""
