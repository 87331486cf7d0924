"""The browser's Python, with little of its libraries loaded and little memory."""

import ast

import numpy as np

from lrweb.bundle.sources import application
from tests.e2e.browsers import launch_chromium
from tests.e2e.harness import Host, Visitor
from tests.e2e.tables import patients

# These run on the machine that builds the site.
NATIVE_ONLY = ("lessons/render.py", "lessons/syntax.py", "lessons/markup.py")
READER_IS_WARM = """() => new Promise((resolve, reject) => {
  setTimeout(reject, 100_000, "arro3 was not imported");
  setInterval(() => performance.getEntriesByName("lrweb:warm").length && resolve(), 100);
})"""


def import_all(statements):
    import lrweb_boot

    lrweb_boot.import_libraries()
    names = {}
    for statement in statements:
        exec(statement, names)
    return [name for name, value in names.items() if value is lrweb_boot.LeftOut]


def test_every_import_of_the_application_works_on_the_trimmed_libraries(browser_python):
    """Late imports included: they are the ones that the build's trial run never sees."""
    statements = set()
    for path, source in application().items():
        if path.endswith(".py") and not path.endswith(NATIVE_ONLY):
            module = path.partition("site-packages/")[2].removesuffix(".py").replace("/", ".")
            statements.add(f"import {module.removesuffix('.__init__')}")
            statements.update(
                ast.unparse(node)
                for node in ast.walk(ast.parse(source))
                if isinstance(node, ast.Import | ast.ImportFrom)
            )
    assert "import chardet" in statements
    statements = {each for each in statements if "lrweb.estimator" not in each}
    assert browser_python.call(import_all, sorted(statements)) == []


def test_the_rest_of_the_libraries_comes_on_demand(browser_python):
    source = """
        import sqlite3, numpy.fft
        [sqlite3.connect(":memory:").execute("select 2").fetchone(), numpy.fft.fft([1, 1]).real]
    """
    assert browser_python.run(source) == [[2], [2, 0]]


def test_what_is_put_off_at_the_start_is_whole_when_it_is_asked_for(browser_python):
    source = """
        import copy, jinja2, lrweb_boot, numpy as np
        lrweb_boot.import_libraries()
        draws = np.random.default_rng(1).random(), copy.deepcopy(np.random.RandomState(1)).rand()
        [jinja2.Template("{{ 1 + 1 }}").render(), *draws]
    """
    draws = np.random.default_rng(1).random(), np.random.RandomState(1).rand()
    assert browser_python.run(source) == ["2", *draws]


def test_arro3_comes_after_ready_and_is_imported_before_a_file_arrives(browser, site):
    with Host(site) as host:
        visitor = Visitor.arrive(browser, host, service_workers="allow")
        visitor.open("view=classify&data=credit")
        (pack,) = site.glob("python-*/more-arro3.bin")
        ready = visitor.page.evaluate("performance.timeOrigin / 1000") + visitor.mark("ready")
        visitor.page.evaluate(READER_IS_WARM)
        assert min(asked for asked, size in host.sent if size == pack.stat().st_size) > ready
        visitor.wait_until_stored().page.context.set_offline(True)
        header, _, rows = patients().partition("\n")
        results = visitor.choose(header + f"\n{rows}" * 150).download("Download results")
        assert results.json()["rows_used"] == 200 * 150
        visitor.assert_no_faults()
        visitor.leave()


def test_running_out_of_memory_is_named_and_the_page_goes_on(playwright, host, tmp_path):
    large = tmp_path / "large.csv"
    large.write_text(f"{patients()}\n" * 40_000)
    with launch_chromium(playwright, args=["--js-flags=--wasm-max-mem-pages=2400"]) as browser:
        visitor = Visitor.arrive(browser, host).open("view=classify")
        assert "more memory" in visitor.choose(large).alert
        assert visitor.choose(patients()).download("Download results").json()["rows_used"] == 200
        visitor.assert_no_faults()
