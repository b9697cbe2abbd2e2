import shutil

import pytest


@pytest.fixture
def page(needs):
    playwright = pytest.importorskip("playwright.sync_api")
    needs(chromium := shutil.which("chromium"), "chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def killed_at_rename(rigged):
    """The command dies, with no chance to tidy up, just before its nth file takes its place."""
    return lambda n: rigged(f"""
        renames = []
        def hook(event, arguments):
            if event == "os.rename" and str(arguments[0]).endswith(".terrain-part"):
                renames.append(arguments)
                if len(renames) == {n} and "--multiprocessing-fork" not in sys.orig_argv:
                    os._exit(9)
        sys.addaudithook(hook)
    """)
