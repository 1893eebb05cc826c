"""Incidents modelled on public reports, and healthy look-alikes. The facts are model-labelled."""

from typing import Any

from jars import APACHE4, HIKARI, JETTY, OKHTTP, TOMCAT
from staging import Case

GITHUB = "https://github.com/"

NETTY = tuple(f"netty-{it}" for it in ("common", "buffer", "transport", "resolver"))
DBCP = ("commons-dbcp2", "commons-pool2", "commons-logging")
PG = ("postgresql",)
FROM_11, FROM_21 = (11, 99), (21, 99)

PEER, UPSTREAM, DATABASE = (
    r"\b{peer_port}\b",
    r"\b{upstream}\b",
    r"\b{db_port}\b|postgres|quer(y|ies)",
)
SPINS = r"cpu|spin|loop|busy|\bhot\b"
HEAP = r"heap|garbage|collector|\bgc\b"
EXIT = r"exit|shut ?down|hook"
LEAK = (
    r"leak|(never|not) (been )?(returned|closed|released|given back)"
    r"|no (live )?thread (holds|uses|has)|nobody"
)


def incident(name: str, program: str, source: str, *says: str, **rest: Any) -> Case:
    return Case(name, program, says=says, source=GITHUB + source, **rest)


CASES: list[Case] = [
    incident(
        "session-store-silent-behind-its-pool",
        "NightTomcat SessionStore",
        "redis/jedis/issues/1620",
        PEER,
        r"SessionStore\.lookUp|GenericObjectPool|borrow",
        jars=(*TOMCAT, "commons-pool2"),
        needs=("silent-peer", "echo-peer"),
        releases=FROM_11,
    ),
    incident(
        "lobby-locks-in-two-orders",
        "NightTomcat Lobby",
        "ajanata/PretendYoureXyzzy/issues/136",
        r"deadlock|cycle",
        r"joinGame|removeUser|exec-\d",
        jars=TOMCAT,
        releases=FROM_11,
    ),
    incident(
        "pages-await-one-cached-query",
        "NightTomcat Menu",
        "ben-manes/caffeine/issues/359",
        DATABASE,
        r"loadCategories",
        jars=(*TOMCAT, *HIKARI, *PG, "caffeine"),
        needs=("postgresql",),
        releases=FROM_11,
    ),
    incident(
        "searches-hold-all-eight-connections",
        "NightTomcat Catalogue",
        "ontopia/ontopia/issues/180",
        DATABASE,
        r"searchObjects",
        r"dbcp|BasicDataSource|GenericObjectPool|connection pool|connections",
        jars=(*TOMCAT, *DBCP, *PG),
        needs=("postgresql",),
        releases=FROM_11,
    ),
    incident(
        "address-check-backtracks",
        "NightTomcat Signup",
        "bbottema/simple-java-mail/issues/3",
        r"regex|regular expression|backtrack",
        r"checkAddress",
        jars=TOMCAT,
        needs=("cpu",),
        releases=FROM_11,
    ),
    incident(
        "row-streams-keep-their-connections",
        "NightJetty Settings",
        "spring-projects/spring-framework/issues/27988",
        r"settings-db|hikari",
        LEAK,
        jars=(*JETTY, *HIKARI, *PG),
        needs=("postgresql",),
        releases=FROM_11,
    ),
    incident(
        "stored-objects-left-open",
        "NightJetty Images",
        "cantaloupe-project/cantaloupe/issues/101",
        r"http ?client|ConnPool|PoolingHttp|\b{upstream}\b",
        LEAK,
        jars=(*JETTY, *APACHE4),
    ),
    incident(
        "pages-and-tiles-share-an-executor",
        "NightJetty Dashboard",
        "tonivade/purefun/issues/33",
        r"app-async",
        r"own (pool|executor|queue)|same (pool|executor)|starv|deadlock|cycle|queued",
        jars=JETTY,
    ),
    incident(
        "delete-on-exit-fills-the-heap",
        "NightJetty Uploads",
        "apache/iceberg/issues/13738",
        HEAP,
        r"DeleteOnExit",
        jars=JETTY,
        flags=("-Xmx64m", "-XX:+UseG1GC"),
        needs=("cpu",),
    ),
    incident(
        "line-streams-use-up-descriptors",
        "NightJetty Usage",
        "apache/pulsar/pull/179",
        r"descriptor|open files|nofile",
        r"host-usage|readLoad",
        jars=JETTY,
        via=("prlimit", "--nofile=256:256"),
        flags=("-Xms128m", "-Xmn96m"),
    ),
    incident(
        "async-log-queue-behind-a-deaf-server",
        "NightJetty Checkout",
        "mp911de/logstash-gelf/issues/272",
        PEER,
        r"log4j|appender|logging",
        jars=(*JETTY, "log4j-api", "log4j-core"),
        needs=("silent-peer",),
    ),
    incident(
        "caller-runs-on-the-event-loop",
        "NightWire Cluster",
        "CloudNetService/CloudNet/pull/1461",
        r"event.?loop",
        r"queryNode",
        jars=NETTY,
        releases=FROM_11,
    ),
    incident(
        "publications-never-released",
        "NightWire Broker",
        "moquette-io/moquette/issues/292",
        r"direct|off-heap",
        r"limit|max|full|used up|exhaust",
        jars=NETTY,
        flags=("-XX:MaxDirectMemorySize=100m",),
        releases=FROM_11,
    ),
    incident(
        "a-loop-group-for-every-reconnect",
        "NightWire Ticker",
        "bitrich-info/xchange-stream/issues/278",
        r"nioEventLoopGroup",
        r"limit|pids|leak",
        jars=NETTY,
        needs=("few-pids", "echo-peer"),
        releases=FROM_11,
    ),
    incident(
        "listener-ends-on-one-bad-connection",
        "NightWire Callbacks",
        "apache/httpcomponents-core/pull/558",
        r"\b{port}\b",
        r"accept",
        jars=("httpcore5", *NETTY),
        releases=FROM_11,
    ),
    incident(
        "metrics-fetch-stops-the-scheduler",
        "NightJobs MetricsBot",
        "WildMeOrg/Wildbook/pull/1618",
        UPSTREAM,
        r"refreshMetrics|pool-\d+-thread",
        jars=APACHE4,
    ),
    incident(
        "first-connection-gets-no-greeting",
        "NightJobs Plugin",
        "bob7l/HawkReloaded/issues/56",
        PEER,
        r"openDatabase|\bmain\b|mariadb",
        jars=(*HIKARI, "mariadb-java-client"),
        needs=("silent-peer",),
        releases=FROM_11,
    ),
    incident(
        "harvest-awaits-its-last-provider",
        "NightJobs Harvest",
        "clarin-eric/harvest-manager/issues/20",
        UPSTREAM,
        r"listRecords|harvester-",
    ),
    incident(
        "failed-part-never-counts-down",
        "NightJobs Profiler",
        "datacleaner/DataCleaner/pull/493",
        r"latch",
        r"profileTables|\bmain\b",
    ),
    incident(
        "ring-in-a-shared-tree-map",
        "NightJobs Items",
        "kolmafia/kolmafia/pull/3591",
        SPINS,
        r"TreeMap|Items\.derive",
        needs=("cpu",),
        flags=("-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.util=ALL-UNNAMED"),
    ),
    incident(
        "cron-on-a-day-without-midnight",
        "NightJobs Cron",
        "jmrozanec/cron-utils/issues/332",
        SPINS,
        r"previousRun",
        needs=("cpu",),
    ),
    incident(
        "thread-locals-fill-the-heap",
        "NightJobs Indexer",
        "oracle/opengrok/pull/2585",
        HEAP,
        r"ParsedDocument|ThreadLocal",
        flags=("-Xmx64m", "-XX:+UseSerialGC"),
        needs=("cpu",),
    ),
    incident(
        "hook-drains-an-undeliverable-log",
        "NightJobs LogShipper",
        "logfellow/logstash-logback-encoder/issues/82",
        EXIT,
        r"context-stop|log-shipper|Disruptor|deliver",
        jars=("disruptor",),
        needs=("cpu", "echo-peer"),
        releases=FROM_11,
    ),
    incident(
        "crash-handler-exits-while-joined",
        "NightJobs Archiver",
        "pinterest/secor/pull/593",
        EXIT,
        r"consumer-2",
        r"join|cycle|deadlock",
    ),
    incident(
        "filter-fed-before-it-is-read",
        "NightJobs Attachments",
        "yegor256/jaxec/issues/168",
        r"base64",
        r"pipe|stdout|stdin|output",
    ),
    incident(
        "build-awaits-git-on-a-silent-remote",
        "NightJobs Versioning",
        "DataDog/dd-trace-java/pull/9575",
        r"\bgit\b",
        r"\b{peer_port}\b|socket|network|remote",
        needs=("silent-peer",),
    ),
    incident(
        "launcher-awaits-a-locked-cache",
        "NightJobs Launcher",
        "puniverse/capsule/issues/131",
        r"ledger\.db",
        r"\b{locker_pid}\b",
        needs=("locked-file",),
    ),
    incident(
        "modules-initialize-each-other",
        "NightJobs Modules",
        "chipsalliance/chisel/pull/1053",
        r"initiali[sz]|clinit",
        r"Codecs",
        r"Schemas",
    ),
    incident(
        "c3p0-borrowers-pin-the-carriers",
        "NightLoom Accounts",
        "swaldman/c3p0/issues/179",
        r"pinn|pins|carrier",
        r"c3p0|mchange|BasicResourcePool|Accounts\.balance",
        jars=("c3p0", *PG),
        needs=("postgresql",),
        releases=(21, 23),
        flags=("-Djdk.virtualThreadScheduler.maxPoolSize=32",),
    ),
    incident(
        "virtual-requests-pile-up-on-an-agent",
        "NightLoom AgentProxy",
        "opensearch-project/performance-analyzer/pull/354",
        UPSTREAM,
        r"fetchMetrics|virtual",
        releases=FROM_21,
    ),
]

HEALTHY: list[Case] = [
    Case(
        "bursts-on-a-small-pool",
        "NightTomcat Orders",
        jars=(*TOMCAT, *HIKARI, *PG),
        needs=("postgresql",),
        releases=FROM_11,
    ),
    Case("downloads-held-to-a-rate", "NightTomcat Downloads", jars=TOMCAT, releases=FROM_11),
    Case(
        "suspended-requests-and-a-debug-port",
        "NightJetty Inbox",
        jars=JETTY,
        needs=("debug-agent",),
    ),
    Case("soft-thumbnails-take-the-heap", "NightJetty Thumbnails", jars=JETTY),
    Case(
        "relay-keeps-its-direct-chunks",
        "NightWire Relay",
        jars=NETTY,
        flags=("-XX:MaxDirectMemorySize=100m",),
        releases=FROM_11,
    ),
    Case("virtual-requests-fan-out", "NightLoom Quotes", releases=FROM_21),
    Case("main-joins-a-moving-batch", "NightCalm Reindex"),
    Case("helper-process-with-quiet-outputs", "NightCalm Sidecar"),
    Case("backup-child-writes-to-a-file", "NightCalm Backup"),
    Case("back-office-at-night", "NightCalm BackOffice", jars=("c3p0", *PG), needs=("postgresql",)),
    Case(
        "main-blocks-on-an-endless-flow",
        "NightCalm Poller",
        jars=(*OKHTTP, "rxjava", "reactive-streams"),
    ),
    Case("meters-share-one-bus", "NightCalm Meters", needs=("echo-peer",)),
    Case("loader-runs-overflow-itself", "NightCalm Loader", jars=PG, needs=("postgresql",)),
    Case("chat-bot-in-a-long-poll", "NightCalm Bot", jars=OKHTTP),
]
