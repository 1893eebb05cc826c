"""The HTML report, in a real browser."""

import re

import pytest
from browser import Browser
from harness import hotstack, jstack, succeeds

BACKGROUND = "getComputedStyle(document.body).backgroundColor"


@pytest.fixture
def browser(scratch):
    browser = Browser(scratch / "profile")
    yield browser
    assert not browser.seen("Runtime.exceptionThrown") and not browser.seen("Log.entryAdded")
    assert len(browser.seen("Network.requestWillBeSent")) == 1
    browser.close()


def report(scratch, *arguments, **options):
    succeeds(hotstack(*arguments, "--format=html", "-o", scratch / "report.html", **options))
    return scratch / "report.html"


def test_the_report(any_jdk, java, scratch, browser):
    jvm = java(any_jdk, "Troubles", "deadlock", "contention", "names")
    page = report(scratch, jvm.pid)
    browser.open(page, "dark")
    dark = browser.evaluate(BACKGROUND)
    browser.open(page)
    assert browser.evaluate(BACKGROUND) != dark
    assert browser.texts("#findings b") == ["deadlock", "deadlock", "contention"]
    assert browser.texts("#findings .grave b") == ["deadlock", "deadlock", "contention"]
    assert len(browser.texts("#graph path.cycle")) == 4
    assert "waiter-0 and 4 more" in browser.texts("#graph text")
    assert "java.lang.Thread.run" in browser.texts("#flame div")
    assert any("</script><img src=x onerror=alert(1)>" in it for it in browser.texts("summary b"))
    assert not browser.texts("img")
    browser.type("#search", "slowquery")
    assert browser.texts("summary b") == ["root"]
    browser.click("#findings li:nth-child(3) button")
    assert browser.texts("summary b")[:2] == ["holder", "waiter-0"]
    browser.click("#states [data-state=BLOCKED]")
    assert browser.texts("#count")[0].startswith("9 of")


def test_ten_thousand_threads(any_jdk, java, scratch, browser):
    text = jstack(any_jdk, java(any_jdk, "Crowd", "400", "40"))
    workers = "".join(re.findall(r'(?ms)^"worker-.*?\n\n', text))
    copies = (re.sub(r'"worker-(\d+)" #', rf'"copy{n}-\1" #{n}000', workers) for n in range(1, 25))
    browser.open(report(scratch, "-", input=text.replace(workers, workers + "".join(copies))))
    assert int(browser.texts("#count")[0].split()[0]) > 10_000
    assert browser.evaluate("document.querySelectorAll('*').length") < 5000
    browser.type("#search", "copy24-399")
    assert browser.texts("summary b") == ["copy24-399"]


def test_the_flame_graph_of_a_recording(any_jdk, java, scratch, browser):
    browser.open(
        report(scratch, "record", "--duration=1", "--rate=200", java(any_jdk, "Split", "1").pid)
    )
    assert "Split.seventy" in browser.texts("#flame div")
    browser.type("#highlight", "thirty")
    assert browser.texts("#flame .match") == ["Split.thirty"]
    browser.click("#flame .match")
    assert "Split.seventy" not in browser.texts("#flame div")
