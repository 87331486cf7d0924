"""lrweb works when it is installed away from its checkout."""

import json
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path
from urllib.request import urlopen

import pytest

from lrweb.bundle.sources import SITE
from tests.e2e.tables import patients

SOURCES = ["lrweb", "site", "LICENSE", "README.md", "pyproject.toml", ".gitignore"]
# What lrweb needs is borrowed from the tests' own environment, which saves minutes.
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def as_wheel(project):
    run(sys.executable, *PIP, "wheel", *ALONE, ".", cwd=project)
    return next(project.glob("*.whl"))


def as_git_url(project):
    run("git", "init", "--quiet", cwd=project)
    run("git", "add", ".", cwd=project)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", *identity, "commit", "--quiet", "--no-gpg-sign", "-m", "Copy", cwd=project)
    return f"git+{project.as_uri()}"


@pytest.fixture
def project(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    for source in (SITE.parent / name for name in SOURCES):
        (shutil.copytree if source.is_dir() else shutil.copy)(source, project / source.name)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return project


def test_no_version_is_pinned_and_the_report_needs_only_what_is_installed(tmp_path):
    needed = tomllib.loads((SITE.parent / "pyproject.toml").read_text())["project"]["dependencies"]
    assert all(re.fullmatch(r"[\w-]+(>=[\d.]+)?", each) for each in needed)
    absent = ["panel", "pandas", "scipy", "sklearn", "pyarrow", "fontTools", "markdown_it"]
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({absent}));"
        "import lrweb.bundle.server, lrweb.cli; sys.exit(lrweb.cli.main(sys.argv[1:]))"
    )
    (tmp_path / "table.csv").write_text(patients())
    options = ["--further=all", f"--export={tmp_path}/report.html"]
    run(sys.executable, "-c", program, "fit", tmp_path / "table.csv", *options, cwd=SITE.parent)
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_plain_install_leaves_another_bokeh_and_builds_the_site(project, tmp_path):
    venv.create(environment := tmp_path / "environment", with_pip=True)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))
    for package in ("bokeh==3.6.3", as_wheel(project)):
        run(scripts / "python", *PIP, "install", package, cwd=tmp_path)
    (tmp_path / "table.csv").write_text(patients())
    run(scripts / "lrweb", "fit", "table.csv", "--export=report.html", cwd=tmp_path)
    run(scripts / "lrweb", "build", "site", "--draft", cwd=tmp_path)
    installed = run(scripts / "python", "-m", "pip", "freeze", cwd=tmp_path)
    assert "bokeh==3.6.3" in installed
    assert not re.search("panel|fonttools|markdown", installed)


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_installed_copy_fits_and_serves(package, project, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    (Path(paths["purelib"]) / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python, lrweb = (Path(paths["scripts"]) / name for name in ["python", "lrweb"])
    run(python, *PIP, "install", *ALONE, "--ignore-installed", package(project), cwd=tmp_path)
    shutil.rmtree(project)

    (tmp_path / "table.csv").write_text(patients())
    options = ["--json", "--export=a.py", "--export=a.R", "--export=a.sql"]
    assert json.loads(run(lrweb, "fit", "table.csv", *options, cwd=tmp_path))["rows_used"] == 200
    command = [lrweb, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            (address,) = re.findall(r"http://\S+", server.stdout.readline())
            index = urlopen(address).read().decode()
            release = json.loads(re.search(r'id="release">(.*)</script>', index)[1])
            for name, size in release["sizes"].items():
                assert len(urlopen(address + name).read()) == size
            assert b"Supervisor" in urlopen(f"{address}{release['page']}main.js").read()
        finally:
            server.terminate()
