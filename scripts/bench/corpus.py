"""Real code to measure on. It is fetched once, with pip, npm and apt, into the user's cache."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from scripts.demo import git


class Project(NamedTuple):
    """A package whose code is measured on, and where to get it."""

    source: str  # pypi, npm, debian or debian-source
    package: str
    root: str  # a glob for the folder in the package that is indexed
    prefix: str = ""  # what the labels have before each path


SEARCHED = {
    "flask": Project("pypi", "flask==3.1.3", "*/src/flask", "src/flask/"),
    "httpx": Project("pypi", "httpx==0.28.1", "*/httpx", "httpx/"),
    "axios": Project("npm", "axios@1.15.0", "*/lib", "lib/"),
    "redux": Project("npm", "redux@5.0.1", "*/src", "src/"),
    "gin": Project("debian", "golang-github-gin-gonic-gin-dev=1.8.1-1", "usr/**/gin-gonic/gin"),
    "tokio": Project("debian", "librust-tokio-dev=1.24.2-1", "usr/**/tokio-*/src", "tokio/src/"),
    # These have their queries in `queries/`. Most come with their tests and docs.
    "rq": Project("pypi", "rq==2.3.2", "*"),
    "mkdocs": Project("pypi", "mkdocs==1.6.1", "*"),
    "scrapy": Project("pypi", "scrapy==2.12.0", "*/scrapy"),
    "undici": Project("npm", "undici@6.21.0", "*"),
    "mobx": Project("npm", "mobx@6.13.5", "*/src"),
    "raft": Project("debian", "golang-github-hashicorp-raft-dev=1.1.2-1", "usr/**/hashicorp/raft"),
    "prometheus": Project(
        "debian", "golang-github-prometheus-client-golang-dev=1.14.0-3", "usr/**/client_golang"
    ),
    "hyper": Project("debian", "librust-hyper-dev=0.14.19-1", "usr/**/registry/hyper-*"),
    "jsoup": Project("debian-source", "jsoup=1.15.3-1", "*"),
    "sidekiq": Project("debian-source", "ruby-sidekiq=6.4.1+dfsg-1", "*"),
    "tmux": Project("debian-source", "tmux=3.3a-3", "*"),
}
ANSWERED = {
    "flask": Project("pypi", "flask==3.1.1", "*"),
    "requests": Project("pypi", "requests==2.32.5", "*"),
}
DJANGO = Project("pypi", "django==5.2.7", "*")

# Few machines list Debian's sources, so this has lists of its own, made from the machine's mirror.
_UPSTREAM_TARBALL = """
mkdir -p apt/lists/partial apt/parts
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
    sort -u > apt/sources.list
own="-o Dir::Etc::SourceList=$PWD/apt/sources.list -o Dir::Etc::SourceParts=$PWD/apt/parts"
own="$own -o Dir::State::Lists=$PWD/apt/lists -o Dir::Cache=$PWD/apt"
apt-get $own update
apt-get $own source --download-only "$1"
rm -r apt *.dsc *.debian.*
"""
_DOWNLOADS: dict[str, Callable[[str], list[str]]] = {
    "pypi": lambda package: [
        *(sys.executable, "-m", "pip", "download", "--no-deps"),
        *("--no-binary", package.partition("=")[0], package),
    ],
    "npm": lambda package: ["npm", "pack", "--silent", package],
    "debian": lambda package: ["apt-get", "download", package],
    "debian-source": lambda package: ["sh", "-ec", _UPSTREAM_TARBALL, "sh", package],
}


def fetched(project: Project) -> Path:
    folder = user_cache_path("auwai", ensure_exists=True) / project.package
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            download = _DOWNLOADS[project.source](project.package)
            subprocess.run(download, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
            (archive,) = Path(scratch).iterdir()
            unpacked = Path(scratch, "unpacked")
            if archive.suffix == ".deb":
                subprocess.run(["dpkg-deb", "--extract", archive, unpacked], check=True)
            else:
                shutil.unpack_archive(archive, unpacked)
            unpacked.rename(folder)
    (root,) = folder.glob(project.root)
    return root


def django_checkout(folder: Path, copies: int = 1) -> Path:
    """Django's Python files. Further copies rename `self` and `django`, so that they differ."""
    root = fetched(DJANGO)
    for copy in range(copies):
        for source in root.rglob("*.py"):
            target = folder / (f"copy{copy}" if copy else "") / source.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            code = source.read_bytes()
            if copy:
                code = code.replace(b"self", b"own%d" % copy).replace(b"django", b"djang%d" % copy)
            target.write_bytes(code)
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Django")
    return folder
