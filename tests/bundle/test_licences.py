"""What the pinned downloads hold, against the site's licences.txt."""

import re
from zipfile import ZipFile

import pytest

from lrweb.bundle import downloads
from lrweb.bundle.licences import crates, licences
from lrweb.bundle.runtime_part import SCRIPTS
from lrweb.data.examples.catalogue import EXAMPLES

# Bokeh's bundler names each module by its path, which for a library begins with its package.
MODULE = re.compile(r"/\* ((?:@[\w.-]+/)?[\w.-]+)/\S+ \*/ function _\(")
OWN_FOLDERS = {"client", "core", "document", "embed", "models", "protocol", "styles"}
# By a name that shows in Python's WebAssembly.
BUILT_IN = {
    b"BZ2_": "bzip2",
    b"expat_": "Expat",
    b"Hacl": "HACL*",
    b"hiwire": "hiwire",
    b"ffi_call": "libffi",
    b"lzma": "liblzma",
    b"mimalloc": "mimalloc",
    b"libmpdec": "mpdecimal",
    b"sqlite3_": "SQLite",
    b"Mark Adler": "zlib",
    b"ZSTD_": "Zstandard",
    b"OPENSSL_": "OpenSSL",
}


@pytest.fixture(scope="module")
def sections():
    _, *parts = re.split(r"(?m)^======== (.+) ========$", licences())
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return {name: text.strip() for title, text in pairs for name in title.split(", ")}


@pytest.fixture
def wheels():
    opened = {path.name.partition("-")[0]: ZipFile(path) for path in downloads.wheels().iterdir()}
    yield opened
    for wheel in opened.values():
        wheel.close()


def test_no_section_is_empty_or_refers_to_one_that_is_missing(sections):
    assert all(sections.values())
    cited = set(re.findall(r'in the section "(.+?)"', "".join(sections.values())))
    assert cited == {"MIT", "Apache-2.0", "MPL-2.0"} < set(sections)


def test_every_wheel_has_its_licence_and_those_of_what_it_vendors(sections, wheels):
    for name, wheel in wheels.items():
        own = "\n".join(text for title, text in sections.items() if title.startswith(f"{name}-"))
        assert own, name
        for file in wheel.namelist():
            if re.search(r"(?i)\.dist-info/.*(licen[cs]e|copying|notice)[^/]*$", file):
                assert wheel.read(file).decode().strip() in own, file


def test_every_crate_is_credited_and_has_a_text_unless_apaches_will_do(sections, wheels):
    found = [crate for wheel in wheels.values() for crate in crates(wheel)]
    assert {"arro3-io", "parquet", "calamine"} <= {crate["name"] for crate in found}
    credits = "\n".join(text for title, text in sections.items() if title.endswith(": crates"))
    for crate in found:
        assert f"{crate['name']} {crate['version']}: " in credits
        (terms,) = crate["licenses"]
        choices = re.split(r"\s+OR\s+", terms["expression"])
        apache_will_do = "Apache-2.0" in choices and " AND " not in terms["expression"]
        assert apache_will_do or f"crate {crate['name']}" in sections


def test_every_library_in_the_plotting_scripts_has_a_text(sections, wheels):
    found = {
        package
        for wheel, names in SCRIPTS.items()
        for name in names
        for package in MODULE.findall(wheels[wheel].read(name.replace(".min", "")).decode())
    }
    assert {"nouislider", "@bokeh/slickgrid", "sucrase"} <= found
    assert found - OWN_FOLDERS - set(sections) == set()


def test_the_libraries_built_into_python_have_texts(sections):
    program = (downloads.pyodide() / "pyodide.asm.wasm").read_bytes()
    found = {library for mark, library in BUILT_IN.items() if mark in program}
    assert found == set(BUILT_IN.values()) & set(sections)
    assert {"MPL-2.0", "Python", "Emscripten", "musl", "STIX Two Math"} <= set(sections)


def test_every_example_is_free_of_terms_or_has_its_sources_text(sections):
    for example in EXAMPLES.values():
        source, terms = re.search(r"(\S+) \((\D[^)]*)\)", example.credit).groups()
        assert terms in ("CC0", "public domain") or source in sections
