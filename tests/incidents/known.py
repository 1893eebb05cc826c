"""Incidents, and the facts that the first finding must give of each."""

from typing import Any

from jars import APACHE4, APACHE5, JBOSS, JETTY, LOGGERS, NETTY, OKHTTP, POOLS, SLF4J, TOMCAT, XNIO
from staging import COMPILED, Case

# Debian builds some jars so that they do not run on Java 8.
FROM_11, FROM_21 = (11, 99), (21, 99)

PEER, DATABASE = r"\b{peer_port}\b", r"\b{db_port}\b"
UNTIMED = r"no (\w+ )?time-?out|without (an?y? )?(\w+ )?time-?out|time-?out (is|of) (0|none)"
AGE = r"\d ?(s|sec|seconds?|min|minutes?)\b"
CYCLE = r"deadlock|cycle|each other|itself|its own"
LEAK = r"leak|never (\w+ )?(returned|closed|released|unlocked)|not (returned|closed|released)"
TWICE = r"twice|second|nested|another connection|already (holds?|ha(s|ve))"
OWN_POOL = r"own (pool|executor|queue)|same (pool|executor)|starv|itself"
GONE = r"\bdied|\bdead\b|ended|exited|terminated|gone|missing|no (\w+ )?thread|nobody|no one"
IDLE = rf"{LEAK}|idle|without (unlock|releas)"
INIT = r"initiali[sz]|clinit"
EXIT = r"exit|shutdown|shut down"
SPIN = r"loop|spin|CPU|busy"


def incident(name: str, program: str, *says: str, **options: Any) -> Case:
    return Case(name, program, says, **options)


def lasting(name: str, program: str, *says: str, **options: Any) -> Case:
    """One of which a core tells as much, but for the age."""
    return Case(name, program, says, in_core=tuple(it for it in says if it != AGE), **options)


def silent(name: str, program: str, *says: str, **options: Any) -> Case:
    """A lone wait for the silent peer, which takes an age to be a finding."""
    return incident(name, program, PEER, *says, needs=("silent-peer",), **options)


def behind(name: str, program: str, *says: str, **options: Any) -> Case:
    """Others wait for one that waits for the silent peer, as a core shows too."""
    return lasting(name, program, PEER, *says, needs=("silent-peer",), **options)


PEERS = [
    silent("read-in-main", "Peers main", r"\bmain\b", "fetchRates", UNTIMED, AGE),
    silent("read-with-long-timeout", "Peers timed", "rates-import", r"600|10 ?min", AGE),
    silent("read-in-scheduler", "Peers scheduler", "cron-", "fetchRates", UNTIMED, "queue|due"),
    behind("read-in-compiled-pool", "Peers compiled", "pricing-", "fetchRates", r"\b36\b"),
    behind("read-under-monitor", "Peers monitor", "token-refresher", "refreshToken", r"\b12\b"),
    behind("read-under-lock", "Peers reentrant", "session-keeper", "renewSession", UNTIMED),
    behind("read-behind-future", "Peers future", "pricing-", "fetchRates", r"checkout|\b5\b"),
    silent("read-from-channel", "Peers channel", "quote-client", "readQuotes"),
    silent("read-from-asynchronous-channel", "Peers asynchronous", "awaitQuotes"),
    incident("datagram-under-monitor", "Peers datagram", "radius", "authenticate", "login-"),
    silent("tls-handshake", "Peers tls", "bank-client", "greetBank"),
    silent("write-to-peer", "Peers write", "report-upload", "uploadReport", "writ|send"),
    silent("http-url-connection", "Peers url", "downloadRates", UNTIMED),
    silent("java-net-http", "Modern silent", "api-", "fetchRates", releases=FROM_11),
    incident("connect", "Peers connect", PEER, "connect", "openFeed", needs=("full-backlog",)),
    incident("dns", "Peers resolve", "DNS|resolv|name server", "findStock", needs=("silent-dns",)),
    behind("httpclient4-pool", "Clients apache4", "pool", "fetchRates", UNTIMED, jars=APACHE4),
    behind(
        "httpclient5-pool",
        "Clients apache5",
        "pool",
        "fetchRates",
        r"\b7\b",
        jars=APACHE5,
        releases=FROM_11,
    ),
    lasting("httpclient4-leak", "Clients apache4-unread", "pool", LEAK, r"\b2\b", jars=APACHE4),
    silent("okhttp-call", "Clients okhttp", "fetchRates", UNTIMED, jars=OKHTTP),
    silent("okhttp-dispatcher", "Clients okhttp-async", "OkHttp", r"\b20\b", jars=OKHTTP),
    behind("guava-loader", "Clients guava", "loadRate", r"\b7\b", UNTIMED, jars=("guava",)),
    behind("caffeine-loader", "Clients caffeine", "loadRate", r"\b7\b", jars=("caffeine",)),
    behind("compute-if-absent", "Clients map", "loadRate", r"\b7\b"),
    silent("mariadb-greeting", "Clients mariadb", "openDatabase", jars=("mariadb-java-client",)),
    silent("postgresql-greeting", "Clients postgresql", "openDatabase", jars=("postgresql",)),
]


def database(name: str, program: str, *says: str, pool: str = "hikari", **options: Any) -> Case:
    title = {"hikari": "orders-db", "dbcp": "DBCP|BasicDataSource", "c3p0": "orders-db|c3p0"}[pool]
    options = {"jars": POOLS[pool], "needs": ("postgresql",), **options}
    return lasting(name, program, title, r"\b5\b", *says, **options)


def mariadb(name: str, program: str, *says: str, **options: Any) -> Case:
    jars = ("HikariCP", "mariadb-java-client", *SLF4J)
    return incident(name, program, DATABASE, *says, jars=jars, needs=("mariadb",), **options)


SLOW = (DATABASE, "sumRevenue")
SQL = ("yearly_revenue",)
DATABASES = [
    *(database(f"{it}-leak", f"Orders unclosed {it} 3", LEAK, pool=it) for it in POOLS),
    *(
        database(f"{it}-slow-query", f"Orders slow {it} 25", *SLOW, "report-", pool=it, values=SQL)
        for it in POOLS
    ),
    *(
        database(f"{it}-nested", f"Orders twice {it} 3", TWICE, "placeOrder|writeAudit", pool=it)
        for it in POOLS
    ),
    mariadb("mariadb-slow-query", "Orders slow hikari 25", "orders-db", "sumRevenue", values=SQL),
    mariadb("mariadb-own-pool", "Orders slow mariadb 25", "MariaDB pool.*orders-db", "sumRevenue"),
    mariadb("mariadb-row-lock", "Orders row hikari", "reserveStock", values=("set on_hand",)),
    database("hikari-leak-waiters-time-out", "Orders unclosed hasty 8", LEAK),
    database(
        "hikari-held-over-remote-call",
        "Orders remote hikari 10",
        PEER,
        "chargeCard",
        needs=("postgresql", "silent-peer"),
    ),
    incident(
        "postgresql-row-lock",
        "Orders row hikari",
        DATABASE,
        "checkout",
        "reserveStock",
        jars=POOLS["hikari"],
        needs=("postgresql",),
        values=("set on_hand",),
    ),
]

COMMON = "common ?pool"
THREE_WORKERS = ("-Djava.util.concurrent.ForkJoinPool.common.parallelism=3",)
WORKERS = [
    lasting("own-pool", "Workers get 4", "render-", OWN_POOL, "renderPage", r"\b{queued}\b"),
    lasting("own-pool-of-one", "Workers single", "render-", OWN_POOL, "renderPage"),
    lasting("own-pool-completable", "Workers join 6", "render-", OWN_POOL, "priceBasket"),
    incident("own-pool-latch", "Workers latch 4", "render-", "splitBatch", r"\b8\b"),
    incident("own-pool-latch-compiled", "Workers latch 4", "count stands at", flags=COMPILED),
    lasting("own-pool-jboss", "Workers jboss", "render-", OWN_POOL, jars=JBOSS, releases=FROM_11),
    behind("common-pool", "Workers common", COMMON, "enrichItem", r"\b37\b", flags=THREE_WORKERS),
    silent("parallel-stream", "Workers stream", COMMON, "enrichItem", flags=THREE_WORKERS),
    behind("xnio-workers", "Workers xnio", "default task", r"\b26\b", jars=XNIO, releases=FROM_11),
    silent("xnio-loop", "Workers xnio-io", "default I/O-1", jars=XNIO, releases=FROM_11),
    lasting("dead-consumer", "Workers outbox 4", "queue", "full", "postEvent", GONE),
    incident("dead-consumer-one-producer", "Workers outbox 1", "queue", "postEvent", GONE),
    lasting("semaphore-leak", "Workers slots", "semaphore", "permit", "convertImage"),
    incident("futures-await-each-other", "Workers promises", CYCLE, "load-config", "load-secrets"),
    incident("future-never-completed", "Workers promise", "render-", "future", "awaitReply"),
]

BOTH = ("billing", "reporting")
LOCKS = [
    lasting("monitor-deadlock", "Ledger monitors", CYCLE, *BOTH, "transfer"),
    lasting("monitor-and-lock-deadlock", "Ledger mixed", CYCLE, *BOTH),
    lasting("holder-joins-waiter", "Ledger join", CYCLE, "billing", "journal-writer"),
    lasting("holder-awaits-future", "Ledger future", CYCLE, "billing", "batch-1"),
    lasting("exit-holding-hook-lock", "Ledger exit-monitor", EXIT, "billing", "journal-closer"),
    lasting("hook-joins-exiting", "Ledger exit-join", EXIT, "billing", "journal-closer"),
    lasting("hook-calls-exit", "Ledger exit-twice", EXIT, "journal-closer"),
    silent("hook-reads-peer", "Ledger exit-peer", EXIT, "journal-closer"),
    lasting("read-lock-upgrade", "Ledger refresh", "billing", "read lock", f"upgrad|{CYCLE}"),
    behind("reader-holds-up-writer", "Ledger reader", "reporting", "read lock"),
    lasting("lock-leaked-by-idle-worker", "Ledger idle-holder", "batch-1", IDLE),
    incident("read-lock-leaked-by-idle-worker", "Ledger idle-reader", "batch-1", "read lock", IDLE),
    lasting("lock-of-dead-thread", "Ledger gone-holder", "importer", GONE),
    lasting("nested-monitor-wait", "Ledger nested-wait", "billing", "awaitApproval"),
    lasting("class-init-cycle", "Ledger init-cycle", INIT, *BOTH, "Currency", "Country"),
    lasting("class-init-supertype", "Ledger init-super", INIT, *BOTH, "Money", "Euro"),
    lasting("class-init-interface", "Ledger init-interface", INIT, *BOTH, r"\bTax", "FlatTax"),
    lasting("class-init-monitor", "Ledger init-monitor", INIT, *BOTH, "Settings"),
    behind("class-init-reads-peer", "Ledger init-peer", INIT, "Tariffs"),
    silent("finalizer-reads-peer", "Ledger handles", "Finalizer", r"Handle\b"),
]

EXEC = r"http-nio-\S*exec-"
# Thread.stop, which ends the thread here, was withdrawn in 20.
MORTAL: dict[str, Any] = {"jars": TOMCAT, "releases": (11, 19)}
SERVERS = [
    behind("tomcat-peer", "Servers peer tomcat", EXEC, "fetchRates", jars=TOMCAT, releases=FROM_11),
    database(
        "tomcat-hikari-slow-query",
        "Servers database tomcat",
        *SLOW,
        EXEC,
        jars=TOMCAT + POOLS["hikari"],
        releases=FROM_11,
        values=SQL,
    ),
    lasting("tomcat-dead-poller", "Servers stop tomcat Poller", "poller", GONE, **MORTAL),
    lasting("tomcat-dead-acceptor", "Servers stop tomcat Acceptor", "accept", GONE, **MORTAL),
    behind("jetty-peer", "Servers peer jetty", r"qtp\d+", "fetchRates", UNTIMED, jars=JETTY),
    behind(
        "netty-loop-reads",
        "Servers one-loop netty",
        "{loop}",
        "verifyToken",
        jars=NETTY,
        releases=FROM_11,
    ),
    incident(
        "netty-loop-sleeps",
        "Servers one-loop netty",
        "{loop}",
        "sleep",
        jars=NETTY,
        releases=FROM_11,
    ),
    incident(
        "nobody-accepts", "Servers bare plain", r"\b{port}\b", "accept", needs=("silent-clients",)
    ),
]


def pipe(library: str) -> Case:
    family = library.removesuffix("-async")
    return incident(
        f"full-pipe-{library}",
        f"Output flood {library}",
        "pipe",
        r"\b{reader_pid}\b",
        jars=LOGGERS.get(family, ()),
        needs=("full-pipe",),
        releases=FROM_11 if family == "log4j2" else (8, 99),
    )


CHILD = r"\b{child_pid}\b"
OUTPUT = [
    pipe("stdout"),
    *(pipe(library + mode) for library in LOGGERS for mode in ("", "-async")),
    incident("child-output-unread", "Output unread", CHILD, "pipe|output", "exportArchive"),
    incident("child-never-ends", "Output slow-child", CHILD, "sleep", "exportArchive"),
    incident("child-never-writes", "Output mute-child", CHILD, "readVersion"),
    incident("child-pipes-both-full", "Output both-ways", CHILD, "pipe", "feedFilter"),
    incident(
        "file-lock", "Output file", r"ledger\.db", r"\b{locker_pid}\b", needs=("locked-file",)
    ),
    incident("fifo-without-writer", "Output spool", r"orders\.spool", "readSpool"),
]


def heap(name: str, collector: str, first: int = 8, needs: str = "cpu") -> Case:
    says = ("heap", r"\d ?(Mi?B|%)", r"Shop\$Cart|long\[\]|\[J", "abandonedCarts")
    flags = ("-Xmx48m", f"-XX:+Use{collector}GC")
    return lasting(name, "Shop carts", *says, flags=flags, releases=(first, 99), needs=(needs,))


CPU = ("cpu",)
FEW_FILES = ("prlimit", "--nofile=256")
DESCRIPTORS = ("descriptor|open files", r"\b256\b")
DEBUGGER = "debug|JDWP|breakpoint"
VITALS = [
    heap("full-heap-serial", "Serial"),
    heap("full-heap-parallel", "Parallel"),
    heap("full-heap-g1", "G1"),
    heap("full-heap-z", "Z", 17),
    heap("full-heap-shenandoah", "Shenandoah", 17),
    heap("full-heap-quarter-cpu", "Serial", needs="quarter-cpu"),
    incident(
        "regular-expression",
        "Shop address",
        "regular expression|regex",
        "validateAddress",
        needs=CPU,
        values=("@shop", "wolfeschlegel"),
    ),
    incident("endless-loop", "Shop invoice", SPIN, "invoicing", "nextInvoice", needs=CPU),
    incident("endless-loop-with-calls", "Shop blanks", SPIN, "csv-import", "skipBlanks", needs=CPU),
    incident("endless-loop-in-lock", "Shop invoice-queue", SPIN, "invoicing", r"\b8\b", needs=CPU),
    incident("throttled", "Shop hash", "throttl", r"0\.25|25 ?%|250 ?m", needs=("quarter-cpu",)),
    incident("descriptors-files", "Shop files", *DESCRIPTORS, r"receipt\.txt", via=FEW_FILES),
    silent("descriptors-sockets", "Shop sockets", *DESCRIPTORS, via=FEW_FILES),
    incident("thread-limit", "Shop timers", r"\b120\b", "thread", "reminder-", needs=("few-pids",)),
    lasting(
        "metaspace",
        "Shop plugins",
        "metaspace",
        "24",
        "URLClassLoader",
        flags=("-XX:MaxMetaspaceSize=24m",),
    ),
    lasting(
        "direct-memory",
        "Shop buffers",
        "direct",
        "16",
        r"Shop\.kept",
        flags=("-XX:MaxDirectMemorySize=16m",),
    ),
    incident(
        "sigstop", "Shop quotes", "stopped|SIGSTOP", "SIGCONT|-CONT|signal", needs=("stopped",)
    ),
    incident("frozen", "Shop quotes", "frozen|freez", needs=("frozen",)),
    incident("debugger-suspends-all", "Shop quotes", DEBUGGER, needs=("debugger",)),
    incident("debugger-suspends-one", "Shop quotes", DEBUGGER, "quoting", needs=("breakpoint",)),
    incident("debugger-awaited", "Shop quotes", DEBUGGER, needs=("awaited-debugger",)),
]

TIMEOUTS = ("again and again", "timeout of 1", "fetchRates")
POLLS = ("awaitWarmCache", "again and again")
RETRIES = [
    silent("calls-time-out-and-retry", "Retries timeouts", *TIMEOUTS, r"\b16\b"),
    incident("workers-poll-after-short-tasks", "Retries polls", *POLLS, "api-"),
    incident(
        "main-retries-a-connect",
        "Retries broker",
        "ConnectException",
        "awaitBroker",
        values=("Connection refused",),
    ),
    incident(
        "poison-message",
        "Retries poison",
        "NumberFormatException",
        "order-consumer",
        needs=CPU,
        values=("12,50",),
    ),
    silent("tomcat-retries", "Servers timeouts tomcat", *TIMEOUTS, jars=TOMCAT, releases=FROM_11),
    silent("jetty-retries", "Servers timeouts jetty", *TIMEOUTS, jars=JETTY),
    incident(
        "tomcat-request-polls",
        "Servers polls tomcat",
        *POLLS,
        "no answer",
        jars=TOMCAT,
        releases=FROM_11,
        values=("/rates/eur",),
    ),
    incident(
        "jetty-request-polls",
        "Servers polls jetty",
        *POLLS,
        "no answer",
        jars=JETTY,
        values=("/rates/eur",),
    ),
]

MANY = r"\b2,?00[05]\b"
VIRTUAL = [
    database("virtual-pool-leak", "Fibers database unclosed", LEAK, MANY, releases=FROM_21),
    database(
        "virtual-pool-slow", "Fibers database slow", *SLOW, MANY, releases=FROM_21, values=SQL
    ),
    database("virtual-pool-nested", "Fibers database twice", TWICE, releases=FROM_21),
    lasting("virtual-lock-deadlock", "Fibers locks", CYCLE, *BOTH, releases=FROM_21),
    lasting("virtual-monitor-deadlock", "Fibers monitors", CYCLE, *BOTH, releases=FROM_21),
    silent("virtual-reads", "Fibers peer", "fetchRates", r"\b100\b", releases=FROM_21),
    behind("virtual-holder", "Fibers holder", "session-keeper", r"\b500\b", releases=FROM_21),
    incident(
        "virtual-regular-expression",
        "Fibers address",
        "regular expression",
        "validateAddress",
        "signup",
        needs=CPU,
        values=("@shop",),
        releases=FROM_21,
    ),
    silent("virtual-pinned", "Fibers carriers", "pinn|carrier", "priceItem", releases=(21, 23)),
]

CASES = PEERS + DATABASES + WORKERS + LOCKS + SERVERS + OUTPUT + VITALS + RETRIES + VIRTUAL
