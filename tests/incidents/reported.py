"""Incidents modelled on public reports, and healthy look-alikes.

The expected facts are model-labelled, and were written without a look at what `analyze` says.
Where a report gives only the symptom, the program supplies a likely cause.
"""

from jars import HIKARI, NETTY, SLF4J, TOMCAT
from staging import Case

GITHUB = "https://github.com/"
QUARTZ = ("quartz2", *SLF4J)
MAIL = ("javax.mail", "javax.activation")
RXJAVA = ("rxjava", "reactive-streams")
PEER = r"\b{peer_port}\b"
HEAP = r"heap|garbage|collector|\bGC\b|OutOfMemory"

CASES = [
    Case(
        "quartz-workers-await-a-mail-relay",
        "ReportedCalls Digest",
        says=(PEER, r"Mailer\.deliver|Digest\.execute|jobs_Worker"),
        jars=(*QUARTZ, *MAIL),
        needs=("silent-peer",),
        source=GITHUB + "bbottema/simple-java-mail/issues/182",
    ),
    Case(
        "mail-sent-under-a-row-lock",
        "ReportedCalls Signups",
        says=(PEER, r"Mailer\.deliver|takeSeat|smtp"),
        jars=("postgresql", *MAIL),
        needs=("postgresql", "silent-peer"),
        source=GITHUB + "Stirling-Tools/Stirling-PDF/pull/7879",
    ),
    Case(
        "body-read-to-the-end-of-a-kept-connection",
        "ReportedCalls Feeds",
        says=(r"\b{echo_port}\b", r"Feeds\.download|importer-"),
        needs=("echo-peer",),
        source=GITHUB + "oblac/jodd/issues/405",
    ),
    Case(
        "convoy-behind-holders-that-time-out",
        "ReportedCalls Settings",
        says=(PEER, r"refreshRepository|ReportedCalls\$Settings"),
        jars=TOMCAT,
        releases=(11, 99),
        needs=("silent-peer",),
        source=GITHUB + "spring-cloud/spring-cloud-config/issues/972",
    ),
    Case(
        "promises-outlive-their-channel",
        "ReportedCalls Quotes",
        says=(r"askPrice", r"promise|future"),
        jars=NETTY,
        needs=("silent-peer",),
        source=GITHUB + "AsyncHttpClient/async-http-client/issues/1417",
    ),
    Case(
        "callback-blocks-the-reader-of-replies",
        "ReportedCalls Link",
        says=(r"link-reader|confirmOrder", r"future|join"),
        needs=("echo-peer",),
        source=GITHUB + "michaelklishin/langohr/issues/74",
    ),
    Case(
        "statement-behind-an-unfinished-copy",
        "ReportedCalls Loader",
        says=(r"recordFailure|loadBatch|etl-1", r"waitOnLock|\bcopy|QueryExecutorImpl"),
        jars=("postgresql",),
        needs=("postgresql",),
        source=GITHUB + "pgjdbc/pgjdbc/issues/1733",
    ),
    Case(
        "start-up-polls-a-stale-migration-lock",
        "ReportedCalls Migrations",
        says=(r"waitForChangelogLock", r"\bmain\b"),
        jars=("postgresql",),
        needs=("postgresql",),
        source=GITHUB + "Athou/commafeed/issues/1020",
    ),
    Case(
        "reconnects-without-a-pause",
        "ReportedCalls Agent",
        says=(r"reportStatus|status-monitor", r"cpu|\bcore\b|spin|loop|busy|retr[yi]|refus"),
        needs=("cpu",),
        source=GITHUB + "intuit/Tank/pull/331",
    ),
    Case(
        "cache-misses-keep-pooled-clients",
        "ReportedWork Sessions",
        says=(
            r"GenericObjectPool|borrowObject|commons.pool|(object|connection) pool",
            r"leak|(not|never) (been )?(returned|given back)|no thread (holds|has|uses)|nobody",
        ),
        jars=("commons-pool2", *TOMCAT),
        releases=(11, 99),
        needs=("echo-peer",),
        source=GITHUB + "redis/jedis/issues/1764",
    ),
    Case(
        "hand-made-pool-polled-after-its-last-client",
        "ReportedWork Columns",
        says=(r"borrowClient|readRow", r"ArrayBlockingQueue|\bavailable\b|empty|\bpoll"),
        needs=("silent-peer",),
        source=GITHUB + "hector-client/hector/issues/136",
    ),
    Case(
        "hikari-outrun-by-queries-of-seconds",
        "ReportedWork Orders",
        says=(r"orders-db", r"searchOrders|quer(y|ies)|statement|\b{db_port}\b"),
        jars=HIKARI,
        needs=("postgresql",),
        source=GITHUB + "brettwooldridge/HikariCP/issues/1368",
    ),
    Case(
        "requests-await-a-render-that-failed",
        "ReportedWork Previews",
        says=(r"previewOf", r"Object\.wait|notif|ReportedWork\$Previews"),
        jars=TOMCAT,
        releases=(11, 99),
        source=GITHUB + "digitalroastery/weblounge/issues/179",
    ),
    Case(
        "ring-buffer-whose-handler-threw",
        "ReportedWork Audit",
        says=(r"publishEntry|request-", r"disruptor|ring ?buffer|Sequencer"),
        jars=("disruptor",),
        releases=(11, 99),
        needs=("cpu",),
        source=GITHUB + "LMAX-Exchange/disruptor/issues/118",
    ),
    Case(
        "blocking-get-on-the-computation-scheduler",
        "ReportedWork Buckets",
        says=(r"RxComputation", r"openBucket|blockingGet"),
        jars=RXJAVA,
        source=GITHUB + "ReactiveX/RxJava/issues/1948",
    ),
    Case(
        "endless-retries-take-every-worker",
        "ReportedWork Devices",
        says=(r"logInUntilAccepted", r"device-"),
        needs=("echo-peer",),
        source=GITHUB + "ReactiveX/RxJava/issues/7054",
    ),
    Case(
        "cycle-through-a-read-lock-under-traffic",
        "ReportedWork World",
        says=(r"deadlock|cycle", r"world-timer|broadcastMove", r"packet-1\b|leaveParty"),
        source=GITHUB + "P0nk/Cosmic/issues/194",
    ),
    Case(
        "hook-awaits-a-worker-that-ignores-interrupts",
        "ReportedWork Reaper",
        says=(r"shut ?down|exit|hook", r"reclaimer-|reclaimAbandoned"),
        source=GITHUB + "corretto/corretto-11/issues/373",
    ),
    Case(
        "a-timer-for-every-url",
        "ReportedGrowth Requests",
        says=(HEAP, r"REGISTRY|codahale"),
        jars=("metrics-core", *SLF4J),
        flags=("-Xmx64m",),
        needs=("cpu",),
        source=GITHUB + "micrometer-metrics/micrometer/issues/3038",
    ),
    Case(
        "unbounded-queue-of-slow-tasks",
        "ReportedGrowth Watcher",
        says=(HEAP, r"StatusCheck|Watcher\.CHECKS|workQueue|LinkedBlockingQueue|checker-"),
        flags=("-Xmx64m",),
        needs=("cpu",),
        source=GITHUB + "apache/streampark/issues/3947",
    ),
    Case(
        "writes-pile-up-for-a-slow-subscriber",
        "ReportedGrowth Ticker",
        says=(r"direct|off-heap|outbound", PEER + r"|outbound|writable|pushUpdate|netty"),
        jars=NETTY,
        releases=(11, 99),
        flags=("-XX:MaxDirectMemorySize=49m",),
        needs=("silent-peer",),
        source=GITHUB + "mrniko/netty-socketio/pull/885",
    ),
    Case(
        "an-http-client-for-every-message",
        "ReportedGrowth Push",
        says=(r"descriptor|open files", r"epoll|eventpoll|eventfd|selector|httpclient-|reactor"),
        jars=("httpclient5", "httpcore5", "httpcore5-h2", *SLF4J),
        via=("prlimit", "--nofile=256"),
        source=GITHUB + "web-push-libs/webpush-java/issues/196",
    ),
    Case(
        "a-scheduler-for-every-request",
        "ReportedGrowth Reminders",
        says=(r"limit|pids\.max|native thread|leak", r"reminder|quartz"),
        jars=QUARTZ,
        needs=("few-pids",),
        source=GITHUB + "quartz-scheduler/quartz/issues/798",
    ),
    Case(
        "tomcat-at-its-connection-limit",
        "ReportedGrowth Events",
        says=(
            r"\b{port}\b|Acceptor",
            r"max.?Connections|LimitLatch|countUpOrAwait|connection limit|\b40 (of 40|connections)",
        ),
        jars=TOMCAT,
        releases=(11, 99),
        source=GITHUB + "spring-projects/spring-boot/issues/20965",
    ),
]

HEALTHY = [
    Case("quartz-between-jobs", "ReportedHealthy Housekeeping", jars=QUARTZ),
    Case("thread-awaits-an-endless-stream", "ReportedHealthy Pipeline", jars=RXJAVA),
    Case(
        "ring-buffers-idle-and-in-use",
        "ReportedHealthy Rings",
        jars=("disruptor",),
        releases=(11, 99),
    ),
    Case(
        "object-pool-with-brief-waits",
        "ReportedHealthy Clients",
        jars=("commons-pool2",),
        needs=("echo-peer",),
    ),
    Case("watchers-with-nothing-to-see", "ReportedHealthy Watchers"),
    Case(
        "long-polls",
        "ReportedHealthy LongPolls",
        jars=(*TOMCAT, "okhttp", "okio"),
        releases=(11, 99),
    ),
    Case("subscriber-between-heartbeats", "ReportedHealthy Subscriber", needs=("echo-peer",)),
    Case("callers-share-one-connection", "ReportedHealthy Multiplexer", needs=("echo-peer",)),
    Case("leader-keeps-a-connection", "ReportedHealthy Leader", jars=HIKARI, needs=("postgresql",)),
    Case("group-commit", "ReportedHealthy Journal"),
    Case("cached-pool-after-a-burst", "ReportedHealthy Burst"),
    Case(
        "export-through-a-cursor",
        "ReportedHealthy Export",
        jars=("postgresql",),
        needs=("postgresql",),
    ),
    Case("workers-run-short-children", "ReportedHealthy Converter"),
    Case("main-awaits-a-daily-loop", "ReportedHealthy Nightly"),
]
