"""Opens a report in headless Chromium, as its reader does."""

import shutil
from contextlib import contextmanager

import pytest
from harness import cmake_setting

CHARTS = """() => Object.values(Chart.instances).map((chart) => ({
    section: chart.canvas.closest("section").id,
    title: chart.canvas.getAttribute("aria-label"),
    times: [chart.scales.x.min, chart.scales.x.max],
    lines: chart.data.datasets.map(({ label, data }) =>
        [label, data.map((point) => (point?.x === undefined ? point : [point.x, point.y]))]),
}))"""


@contextmanager
def chromium():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("there is no chromium")
    if cmake_setting("SCREE_CHART_JS").endswith("NOTFOUND"):
        pytest.skip("this build has no Chart.js")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield Browser(playwright.chromium.launch(executable_path=path))


class Browser:
    def __init__(self, started):
        self.started = started

    @contextmanager
    def report_of(self, folder):
        """Fails if the page, while it is open, logs anything or asks for anything but itself."""
        address = (folder / "report.html").as_uri()
        page = self.started.new_page(offline=True, viewport={"width": 1300, "height": 900})
        faults, requests = [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        page.on("request", lambda request: requests.append(request.url))
        try:
            page.goto(address)
            assert faults == []
            yield Report(page)
            assert faults == []
            assert len([url for url in requests if not url.startswith("data:")]) == 1
        finally:
            page.close()


class Report:
    def __init__(self, page):
        self.page = page

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def press(self, section, label):
        self.page.locator(f"#{section}").get_by_role("button", name=label, exact=True).click()

    def chart(self, section, title):
        charts = self.page.evaluate(CHARTS)
        [found] = [each for each in charts if (each["section"], each["title"]) == (section, title)]
        return found

    def lines(self, section, title):
        """What a chart draws, by the label of each line."""
        return dict(self.chart(section, title)["lines"])
