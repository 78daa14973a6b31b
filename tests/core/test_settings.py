"""The project's lists of packages and its settings."""

import re
import tomllib
from importlib.metadata import distributions

import yaml
from packaging.requirements import Requirement

from helpers.cli.install import DEEPEST
from tests.support import ROOT


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def requirements(lines):
    return {
        Requirement(line.replace("matplotlib-base", "matplotlib"))
        for line in lines
        if line[0] not in "#-"
    }


def test_the_dependency_lists_agree():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    python, *conda, pip, from_pip = yaml.safe_load(read("environment.yml"))["dependencies"]
    listed = requirements(read("requirements.txt").splitlines())
    assert listed == requirements(
        project["dependencies"] + project["optional-dependencies"]["test"]
    )
    for_every_system = {package for package in listed if not package.marker}
    assert for_every_system == requirements(conda + from_pip["pip"])
    assert (python, pip) == ("python" + project["requires-python"], "pip")
    assert read("requirements.txt").isascii() and read("requirements-dev.txt").isascii()


def test_no_installed_file_lies_deeper_than_run_py_allows_for():
    paths = [str(path) for package in distributions() for path in package.files or ()]
    on_windows = [
        path.lstrip("./") if path[:2] == ".." else f"Lib/site-packages/{path}" for path in paths
    ]
    assert 100 < max(map(len, on_windows)) <= DEEPEST


def steps_of(job):
    return [step["run"] for step in job["steps"] if "run" in step]


def test_the_workflows_run_the_documented_commands_and_publish_only_after_them():
    *testing, publish = (
        jobs := yaml.safe_load(read(".github/workflows/test.yml"))["jobs"]
    ).values()
    assert [steps_of(job) for job in testing] == [[".ci/run"], ["python run.py test"]]
    assert publish["needs"] == list(jobs)[:-1]


def test_the_weekly_job_lifts_the_caps_on_what_we_lean_on():
    (job,) = yaml.safe_load(read(".github/workflows/weekly.yml"))["jobs"].values()
    pattern = re.search("'s/(.+?)/", steps_of(job)[0])[1]
    lifted = requirements(re.sub(pattern, r"\1", read("requirements.txt")).splitlines())
    uncapped = {
        package.name for package in lifted if "<" not in str(package) and not package.marker
    }
    assert uncapped == {"anywidget", "ipywidgets", "jupyterlab", "nbval", "pytest"}
    assert steps_of(job)[1] == ".ci/run"
