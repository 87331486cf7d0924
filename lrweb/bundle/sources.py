"""lrweb's own files."""

from pathlib import Path

from lrweb.bundle.packs import SITE_PACKAGES, Files

PACKAGE = Path(__file__).parent.parent
# The wheel carries site/ and LICENSE inside the package; a checkout has them beside the package.
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent / "site"
_NATIVE_ONLY = ("bundle/", "cli/", "estimator/", "data/io/streamed/", "export/streaming.py")


def files_under(folder: Path) -> Files:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        # Hosts refuse to serve the hidden files that editors and file managers leave.
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }


def application() -> Files:
    """The part of the package that runs in the browser."""
    return {
        f"{SITE_PACKAGES}lrweb/{name}": content
        for name, content in files_under(PACKAGE).items()
        if not name.startswith((*_NATIVE_ONLY, "site/", "LICENSE"))
    }


def fingerprint(files: Files) -> list[bytes]:
    return [part for name, content in files.items() for part in (name.encode(), content)]
