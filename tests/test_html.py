"""The HTML report, in a real browser, with real clicks and keys."""

import json
import re

import pytest
from browser import Browser, all_of
from harness import entries, hotstack, jstack, succeeds
from test_causes import staged

BACKGROUND = "getComputedStyle(document.body).backgroundColor"
LISTED = "#threads summary b"


@pytest.fixture
def browser(scratch):
    browser = Browser(scratch / "profile")
    yield browser
    assert not browser.seen("Runtime.exceptionThrown") and not browser.seen("Log.entryAdded")
    requested = {it["request"]["url"] for it in browser.seen("Network.requestWillBeSent")}
    assert requested == {(scratch / "report.html").as_uri()}
    browser.close()


def report(scratch, *arguments, **options):
    succeeds(hotstack(*arguments, "--format=html", "-o", scratch / "report.html", **options))
    return scratch / "report.html"


@pytest.fixture
def text(any_jdk, java):
    return jstack(any_jdk, java(any_jdk, "Troubles", "deadlock", "contention"), "-l")


def at_second(text, second):
    return re.sub(r"^.*", f"2026-01-05 10:00:{second:02}", re.sub(r" elapsed=\S+", "", text))


def without(text, pattern):
    return re.sub(rf'(?ms)^"({pattern})" .*?(?=^")', "", text)


@pytest.fixture
def series(text, scratch):
    """The waiters come in the second dump, when waiter-4 is not yet blocked; idle-0 then ends."""
    second = re.sub(r'(?s)("waiter-4" .*?State: )BLOCKED', r"\1RUNNABLE", text, count=1)
    dumps = [without(text, r"waiter-\d"), second, without(text, "idle-0")]
    (scratch / "log").write_text("".join(at_second(it, 10 * n) for n, it in enumerate(dumps)))
    return scratch / "log"


def count(browser):
    return int(browser.texts("#count")[0].split()[0])


def test_findings(any_jdk, java, scratch, browser):
    jvm = java(any_jdk, "Troubles", "deadlock", "contention", "names")
    page = report(scratch, "analyze", "--stuck-after=0.3", jvm.pid)
    browser.open(page, "dark")
    dark = browser.evaluate(BACKGROUND)
    browser.open(page)
    assert browser.evaluate(BACKGROUND) != dark
    assert browser.texts("#findings h3 a") == ["1.", "2.", "3."]
    assert browser.texts("#findings .grave h3 b") == ["deadlock", "deadlock", "contention"]
    assert any(re.match(r"Heap: .* of 256 MiB", it) for it in browser.visible("#vitals li"))
    third = "#finding-3-part"
    assert browser.texts(f"{third} summary b")[:3] == ["root", "holder", "waiter-0"]
    assert browser.texts(f"{third} details[open] b") == ["root"]
    assert "slowQuery" in browser.visible(f"{third} details pre")[0]
    root, holder = browser.visible(f"{third} summary")[:2]
    assert "culprit" in root and "sleeping" in root and "slowQuery(Troubles.java:" in root
    assert re.search(r'for a ReentrantLock.*held by "root"\s*Troubles.holding', holder)
    assert browser.visible(f"{third} ul li") and "timeout" in browser.visible(f"{third} .advice")[0]
    assert len(browser.texts("#graph path.cycle")) == 8
    assert any("</script><img src=x onerror=alert(1)>" in it for it in browser.texts(LISTED))
    assert not browser.texts("img")


def test_filters_combine_and_are_shown(text, scratch, browser):
    browser.open(report(scratch, "-", input=text))
    total = count(browser)
    browser.type("#search", "ReentrantLock.lock")
    assert sorted(browser.texts(LISTED)) == ["holder", "left"]
    browser.click("#states [data-state=BLOCKED]")
    assert count(browser) == 0
    assert browser.visible("#filters button") == [
        "Search: ReentrantLock.lock ✕",
        "State: BLOCKED ✕",
    ]
    browser.click("#states [data-state=WAITING]")
    browser.click("#finding-2-part button", "Search among")
    assert browser.texts(LISTED) == ["holder"] and len(browser.visible("#filters button")) == 4
    browser.click("#filters button", "Search")
    assert count(browser) == 6 and browser.evaluate("search.value") == ""
    browser.click("#clear")
    assert count(browser) == total and not browser.visible("#filters button")
    browser.click("#graph .box", "5 like waiter-")
    assert count(browser) == 5 and "Waits: 5 like" in browser.visible("#filters button")[0]
    browser.click("#filters button")
    tid, nid = re.search(r'"root" .*tid=(\w+) nid=(\w+)', text).groups()
    for query in (tid, nid, f"{int(nid, 0):x}", '"root"'):
        browser.type("#search", query)
        assert "root" in browser.texts(LISTED) and count(browser) < total, query


@pytest.mark.parametrize("option", ["--state=RUNNABLE", "--thread=idle"])
def test_a_narrowed_page_says_so(text, scratch, browser, option):
    browser.open(report(scratch, option, "-", input=text))
    assert f"made with {option.replace('=', ' ')}" in browser.visible("#narrowing")[0]
    assert browser.texts("#findings h3 b") == ["deadlock", "contention"]
    assert browser.texts("#finding-2-part details[open] b") == ["root"]
    assert "No findings" not in browser.visible("body")[0]
    assert "root" not in browser.texts(LISTED) and count(browser) >= 4


def test_a_series(series, scratch, browser):
    browser.open(report(scratch, "analyze", series))
    assert browser.visible("#series-title")[0].startswith("Dump 3 of 3")
    assert browser.visible("#changes button")[:3] == ["0 new", "1 ended", "1 changed state"]
    browser.click("#changes button", "ended")
    assert browser.texts(LISTED) == ["idle-0"]
    browser.click("#changes button", "changed state")
    browser.click("#threads summary", "waiter-4")
    states = browser.texts("#threads table.history td:nth-child(2)")
    assert states == ["not there", "RUNNABLE", "BLOCKED"]
    browser.click("#changes button", "new")
    browser.click("#previous")
    assert count(browser) == 5 and "as they were in dump 2" in browser.visible("#findings-scope")[0]
    assert "deadlocked" in browser.visible("#alone li")[0]
    second = int(browser.texts("#flame-status")[0].split()[0])
    browser.click("#timeline button", "10:00:00")
    assert "waiter-0 is not in this dump." in browser.visible("#findings p")
    assert "Dump 1 alone" in browser.visible("#flame-scope")[0]
    assert browser.texts("#flame-status")[0].startswith(f"{second - 5} stacks")
    browser.click("#add-up")
    assert "All 3 dumps, added up" in browser.visible("#flame-scope")[0]
    assert browser.texts("#flame-status")[0].startswith(f"{3 * second - 6} stacks")


def test_a_narrowed_series_keeps_histories_and_waits(series, scratch, browser):
    browser.open(report(scratch, "analyze", "--state=RUNNABLE", series))
    assert len(browser.texts("#graph path.cycle")) == 4
    browser.click("#changes button", "1 changed state")
    browser.click("#threads summary", "waiter-4")
    states = browser.texts("#threads table.history td:nth-child(2)")
    assert states == ["not there", "RUNNABLE", "BLOCKED"]


def test_an_open_thread_stays_open_through_the_series(series, scratch, browser):
    page = report(scratch, "analyze", series)
    browser.open(page)
    browser.click("#finding-2-part summary", "waiter-1")
    browser.click("#finding-2-part details:nth-child(4) table button", "Dump 2")
    assert browser.texts("#finding-2-part details[open] b") == ["root", "waiter-1"]
    assert browser.evaluate("document.activeElement.textContent").startswith("Dump 2")
    browser.open(page, address=browser.address())
    assert browser.texts("#finding-2-part details[open] b") == ["root", "waiter-1"]
    browser.click("#threads summary", "holder")
    browser.click("#to-flame")
    browser.click("#threads summary", "left")
    browser.back()
    assert browser.texts("#threads details[open] b") == ["holder"]


def test_trouble_that_has_passed_is_marked(text, scratch, browser):
    calm = without(text, r"waiter-\d|holder")
    browser.open(report(scratch, "-", input=at_second(text, 0) + at_second(calm, 9)))
    assert browser.texts("#findings h3 b") == ["deadlock"]
    assert browser.visible("#timeline .trouble") == ["contention"]
    browser.type("#search", "waiter")
    assert browser.texts("#count")[0].endswith("there are some in dump 1")


def test_a_flame_graph_of_too_many_frames(scratch, browser):
    stacks = ("".join(f"\tat A.m{n}_{depth}(A.java:1)\n" for depth in range(80)) for n in range(50))
    text = "".join(
        f'"t{n}" #{n + 1} nid={n + 1}\n{it}\tat T.run(T.java:1)\n\n' for n, it in enumerate(stacks)
    )
    browser.open(report(scratch, "-", input=text), address="#frame=A.m1_1")
    assert browser.visible("#flame-cut") and len(browser.texts("#flame button")) > 2000
    assert browser.texts("#flame-status")[0].startswith("1 of 50")
    browser.click("#flame button:nth-child(3)")
    assert not browser.visible("#flame-cut") and len(browser.texts("#flame button")) == 82


def test_the_view_is_in_the_address(any_jdk, java, series, scratch, browser):
    (scratch / "other").write_text(jstack(any_jdk, java(any_jdk, "Troubles", "pool")))
    page = report(scratch, "analyze", scratch / "other", series)

    def seen():
        values = browser.evaluate("[jvm.value, search.value, highlight.value]")
        return values, browser.visible("#title, main")

    browser.open(page)
    views = [seen()]
    browser.tab_to("#jvm")
    for step in (
        lambda: browser.press("ArrowDown"),
        lambda: browser.click("#previous"),
        lambda: browser.type("#search", "holding"),
        lambda: (browser.click("#states [data-state=BLOCKED]"), browser.click("#threads summary")),
        lambda: browser.click("#flame button", "lambda$start"),
        lambda: browser.type("#highlight", "slow"),
    ):
        step()
        assert seen() not in views
        views.append(seen())
    address = browser.address()
    for view in reversed(views[:-1]):
        browser.back()
        assert seen() == view
    browser.open(page, address=address)
    assert seen() == views[-1] and len(browser.texts("#threads details[open]")) == 1
    browser.click("#finding-2-part h3 a")
    browser.open(page, address=browser.address())
    assert 0 < browser.evaluate("document.activeElement.getBoundingClientRect().top") < 120
    assert browser.evaluate("document.activeElement.id") == "finding-2-part"
    browser.open(page, address="#jvm=9&dump=-1&finding=x&box=7.7&thread=<b>&zoom=..&at=%&change=1")
    assert browser.texts("#findings h3 b") == ["stalled pool"]


def test_a_stack_is_copied_in_jstacks_form(text, scratch, browser):
    browser.open(report(scratch, "-", input=text))
    browser.click("#finding-2-part button", "Copy")
    assert entries(browser.clipboard()) == {"root": entries(text)["root"]}


def test_the_flame_graph_of_a_recording(any_jdk, java, scratch, browser):
    jvm = java(any_jdk, "Split", "1")
    browser.open(report(scratch, "record", "--duration=2", "--rate=200", jvm.pid))
    assert not browser.visible(".of-dump")
    total = int(browser.texts("#flame-status")[0].split()[0])
    rows = [it.split("\t") for it in browser.visible("#hottest tbody tr")]
    assert rows[0][2] == "Split.work" and sum(int(it[0].split()[1]) for it in rows) == total
    browser.click("#by-total")
    rows = [it.split("\t") for it in browser.visible("#hottest tbody tr")]
    totals = {method: int(share.split()[1]) for _, share, method in rows}
    thirty = totals["Split.thirty"]
    assert list(totals.values()) == sorted(totals.values(), reverse=True)
    assert 0 < thirty < totals["Split.seventy"] < total
    browser.click("#flame button", "Split.thirty")
    assert not any("seventy" in it for it in browser.texts("#flame button, #hottest td"))
    caller = browser.evaluate("[...document.querySelectorAll('.caller')].pop().title").split()[0]
    browser.type("#highlight", caller)
    assert browser.texts("#flame-status")[0].startswith(f"{thirty} of {thirty} samples (100.0%)")
    browser.click("#reset-zoom")
    browser.click("#hottest button", "Split.thirty")
    assert browser.texts("#flame-status")[0].startswith(f"{thirty} of {total} samples")
    assert any("seventy" in it for it in browser.texts("#flame button"))


def test_a_recursion_counts_once(text, scratch, browser):
    browser.open(report(scratch, "-", input=text), address="#by=total")
    holding = sum("Troubles.holding" in body for _, body in entries(text).values())
    [row] = [it for it in browser.visible("#hottest tr") if it.endswith("Troubles.holding")]
    assert int(row.split("\t")[1].split()[1]) == holding


def test_the_picture_starts_with_the_findings(text, scratch, browser):
    pair = (
        '"owner-{0}" #9{0}1 nid=9{0}1\n   java.lang.Thread.State: RUNNABLE\n\tat A.run(A.java:1)\n'
        '\t- locked <0x9{0}> (a A)\n\n"guest-{0}" #9{0}2 nid=9{0}2\n'
        "   java.lang.Thread.State: BLOCKED\n"
        "\tat A.run(A.java:2)\n\t- waiting to lock <0x9{0}> (a A)\n\n"
    )
    text = text.replace('"main"', "".join(map(pair.format, range(200))) + '"main"', 1)
    text = re.sub(r'(?s)("waiter-4" .*?at )Troubles.holding', r"\1Other.method", text, count=1)
    browser.open(report(scratch, "-", input=text))
    assert browser.texts("#graph figcaption a") == ["Finding 1", "Finding 2"]
    boxes = browser.visible("#graph figure:nth-child(2) .box")
    assert boxes[0] == "root\nTroubles.slowQuery"
    assert boxes[-1] == "5 like waiter-0\nin 2 different methods"
    drawn = len(browser.texts("#graph figure"))
    browser.click("#more-waits")
    assert len(browser.texts("#graph figure")) > drawn


@pytest.mark.parametrize(
    "name, boxes",
    [
        (
            "tomcat-hikari-slow-query",
            [r"127.0.0.1:\d+\na socket", 'HikariCP pool "orders-db"\n5 of 5', "an executor"],
        ),
        ("child-output-unread", [r"process \d+ \(seq\)", "main"]),
    ],
    ids=["pool", "process"],
)
def test_the_picture_has_pools_sockets_and_processes(scratch, browser, name, boxes):
    with staged(name, 2) as jvm:
        browser.open(report(scratch, "analyze", "--stuck-after=1", jvm.pid))
    drawn = "\n".join(browser.visible("#graph figure:first-child .box"))
    assert all(re.search(it, drawn) for it in boxes), drawn


def test_by_keyboard_at_800_pixels(series, scratch, browser):
    long_name = "http-nio-8080-exec/" + "VeryLongNameWithoutAnySpace" * 12
    series.write_text(series.read_text().replace('"waiter', f'"{long_name}'))
    browser.open(report(scratch, "analyze", series), width=800)

    def focused():
        return browser.evaluate("document.activeElement.textContent")

    browser.press("[")
    assert browser.visible("#series-title")[0].startswith("Dump 2")
    browser.tab_to("#next")
    browser.press("Enter", "Enter")
    assert browser.visible("#series-title")[0].startswith("Dump 3") and focused() == "Later"
    browser.tab_to("#graph .box", "5 like")
    assert focused().endswith("Space-0Troubles.holding")
    browser.press("Enter")
    assert count(browser) == 5
    browser.tab_to("#states button", "WAITING")
    browser.press(" ")
    assert count(browser) == 0 and "WAITING" in focused()
    browser.tab_to("#filters button", "State")
    browser.press("Enter")
    browser.press(*"Space-3")
    browser.tab_to("#threads summary")
    browser.press("Enter")
    assert count(browser) == 1 and long_name + "-3" in browser.visible("#threads pre")[0]
    rights = all_of("body *:not(button *)") + ".map(e => e.getBoundingClientRect().right)"
    assert max(browser.evaluate(rights)) <= 800
    browser.tab_to("#flame button")
    browser.press("ArrowDown", "ArrowRight", "ArrowLeft", "Enter")
    assert "Zoomed to java.lang.Thread.run" in browser.texts("#flame-status")[0]
    assert focused().startswith("java.lang.Thread.run")
    browser.press("Escape")
    assert "Zoomed" not in browser.texts("#flame-status")[0] and focused().startswith("all")
    browser.press("/")
    assert browser.evaluate("document.activeElement.id") == "search"


def test_ten_thousand_threads(any_jdk, java, scratch, browser):
    text = jstack(any_jdk, java(any_jdk, "Crowd", "400", "40"))
    workers = "".join(re.findall(r'(?ms)^"worker-.*?\n\n', text))
    copies = (re.sub(r'"worker-(\d+)" #', rf'"copy{n}-\1" #{n}000', workers) for n in range(1, 25))
    browser.open(report(scratch, "-", input=text.replace(workers, workers + "".join(copies))))
    assert count(browser) > 10_000
    assert browser.evaluate("document.querySelectorAll('*').length") < 5000
    browser.click("#more")
    assert len(browser.texts(LISTED)) == 400
    browser.type("#search", "copy24-399")
    assert browser.texts(LISTED) == ["copy24-399"]


def test_a_fleet(any_jdk, java, scratch, browser):
    sick, well = (
        succeeds(hotstack("analyze", "--raw", java(any_jdk, "Moods", *orders).pid))
        for orders in (["deadlock"], [])
    )
    (scratch / "dumps").mkdir()
    for number in range(45):
        host = {"host": f"<img src=x>{number}", "origin": f"<img src=x>{number}"}
        dump = json.loads(sick if number > 1 else well) | host
        (scratch / f"dumps/{number}.json").write_text(json.dumps(dump))
    browser.open(report(scratch, "analyze", scratch / "dumps"))
    summary = "43 of 45 JVMs have a deadlock in Moods.transfer; 2 are healthy."
    assert browser.visible("#fleet-summary") == [summary] and not browser.texts("img")
    assert browser.texts("#findings h3 b") == ["deadlock"]
    assert len(browser.texts("#fleet .grave a")) == 40
    browser.click("#fleet button", "Show all 43")
    assert len(browser.texts("#fleet .grave a")) == 43
    browser.click("#fleet .calm a", "x>1")
    assert browser.texts("#verdict li") == ["No findings."]
    assert browser.texts("#fleet a[aria-current]")[0].endswith("<img src=x>1")
