"""Incidents modelled on public reports, and healthy look-alikes, written without sight of analyze.

The expected facts are model-labelled.
"""

from typing import Any

from jars import JETTY, NETTY, SLF4J
from staging import Case

GITHUB = "https://github.com/"
LOG4J = ("log4j-api", "log4j-core", "disruptor")
ASYNC_LOGGERS = (
    "-Dlog4j2.contextSelector=org.apache.logging.log4j.core.async.AsyncLoggerContextSelector",
    "-Dlog4j2.asyncLoggerRingBufferSize=128",
)
CYCLE = r"deadlock|cycle|each other|one another"
ITSELF = CYCLE + r"|itself|\bown\b|\bself\b"
SPINS = r"\bcpu\b|\bspin|\bloop|\bbusy|\bhot\b|\bburn"


def incident(
    name: str, program: str, report: str, *facts: str, flags: Any = (), **rest: Any
) -> Case:
    return Case(
        name,
        program,
        says=tuple("(?i)" + fact for fact in facts),
        flags=("-Xmx128m",) + flags,
        source=f"{report.split('/')[1]}: {GITHUB}{report}",
        **rest,
    )


def healthy(name: str, scenario: str, flags: Any = (), **rest: Any) -> Case:
    return Case(name, f"FreshHealthy {scenario}", flags=("-Xmx128m",) + flags, **rest)


CASES = [
    incident(
        "permits-lost-to-exceptions",
        "FreshWaits permits",
        "dice-group/gerbil/issues/348",
        r"Annotator\.annotate",
        r"semaphore",
        r"\b(no|0|zero)( \w+)? permits|permits\W+(is )?0|leak|releas|exhaust",
    ),
    incident(
        "future-of-a-discarded-task",
        "FreshWaits discarded",
        "alibaba/p3c/issues/889",
        r"gatherQuotes",
        r"discard|dropped|reject|\blost\b|\b(no|any) (queue|thread|executor|pool|worker)|nobody"
        r"|nothing (will|can|runs)|never (run|start|be run)",
    ),
    incident(
        "piped-stream-abandoned",
        "FreshWaits piped",
        "apache/servicecomb-java-chassis/issues/1855",
        r"Speech\.synthesize",
        r"pipe",
        r"sender-1|reader|\breads\b|reading|drain|consumer",
    ),
    incident(
        "initializer-awaits-its-lambda",
        "FreshWaits initializer",
        "findbugsproject/findbugs/issues/50",
        r"Tariffs",
        r"warmup",
        r"rate-loader",
        r"initiali[sz]",
    ),
    incident(
        "barrier-short-of-a-party",
        "FreshWaits barrier",
        "Draegerwerk/SDCcc/issues/188",
        r"writeBatches|shard-writer",
        r"barrier",
        r"\b4 of (its |the )?5|\bpart(y|ies)\b|missing|arriv|died|\bended|exited",
    ),
    incident(
        "stamped-lock-reentered",
        "FreshWaits stamped",
        "gestalt-config/gestalt/pull/233",
        r"config-watcher|reloadAll",
        r"StampedLock",
        ITSELF + r"|reentran|already holds|write.lock",
    ),
    incident(
        "worker-awaits-its-pools-end",
        "FreshWaits termination",
        "jankotek/mapdb/issues/842",
        r"closeStore",
        r"terminat",
        ITSELF + r"|same (pool|executor)",
    ),
    incident(
        "every-carrier-pinned",
        "FreshWaits pinned",
        "brettwooldridge/HikariCP/pull/2055",
        r"finishSpan|Tracing\.report",
        r"\bpin(ned|s|ning)\b",
        r"carrier",
        flags=("-Djdk.virtualThreadScheduler.parallelism=2",),
        releases=(21, 23),
    ),
    incident(
        "selector-spins-on-closed-peers",
        "FreshSpins selector",
        "eclipse-ee4j/glassfish-grizzly/issues/1749",
        r"gateway-io|Gateway\.pump",
        SPINS,
        needs=("cpu",),
    ),
    incident(
        "decimal-with-a-huge-exponent",
        "FreshSpins exponent",
        "scala/bug/issues/10882",
        r"roundAmount",
        r"BigDecimal|BigInteger",
        SPINS + r"|comput",
        needs=("cpu",),
    ),
    incident(
        "ring-in-a-weak-hash-map",
        "FreshSpins map",
        "ical4j/ical4j/issues/526",
        r"formatFor",
        r"WeakHashMap",
        SPINS,
        flags=("-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.util=ALL-UNNAMED"),
        needs=("cpu",),
    ),
    incident(
        "loop-holds-up-a-safepoint",
        "FreshSpins counted",
        "corretto/corretto-8/issues/455",
        r"safepoint",
        r"key-derivation|stretchKey",
        flags=("-XX:+UseSerialGC", "-XX:-TieredCompilation", "-Xbatch"),
        needs=("cpu",),
    ),
    incident(
        "write-to-a-broker-that-stopped-reading",
        "FreshSystem write",
        "nats-io/nats.java/pull/1064",
        r"snapshot-export",
        r"\b{peer_port}\b",
        r"writ|send",
        needs=("silent-peer",),
    ),
    incident(
        "grandchild-keeps-the-pipe-open",
        "FreshSystem grandchild",
        "gradle/gradle/issues/6114",
        r"deploy-step|runStartScript",
        r"pipe\b",
        r"\b{daemon_pid}\b",
    ),
    incident(
        "directory-streams-use-up-descriptors",
        "FreshSystem directories",
        "ac2cz/FoxTelem/issues/457",
        r"descriptor|open files",
        r"\b256\b",
        r"{directory}|director(y|ies)",
        via=("prlimit", "--nofile=256:256"),
    ),
    incident(
        "direct-memory-used-up",
        "FreshSystem direct",
        "gwhalin/Memcached-Java-Client/issues/13",
        r"direct.(buffer|memory)|MaxDirectMemorySize",
        r"\b24(\.0+)? ?M|25165824|limit|\bfull\b|exhaust",
        flags=("-XX:MaxDirectMemorySize=24m",),
    ),
    incident(
        "row-locked-by-the-joining-thread",
        "FreshSystem row",
        "pgjdbc/pgjdbc/issues/1508",
        r"audit-writer|writeAudit",
        r"\b{db_port}\b",
        r"posting|postEntry",
        jars=("postgresql",),
        needs=("postgresql",),
    ),
    incident(
        "to-string-locks-inside-an-appender",
        "FreshLibraries to-string",
        "jetty/jetty.project/issues/8354",
        CYCLE,
        r"session-reaper",
        r"status-page",
        jars=("logback-classic", "logback-core", "slf4j-api"),
    ),
    incident(
        "appenders-helper-logs-into-a-full-ring",
        "FreshLibraries ring",
        "apache/logging-log4j2/issues/2893",
        r"broker-network|sendRecord",
        r"BrokerAppender|Log4j2-\S*AsyncLogger",
        CYCLE + r"|\bring|\bfull\b",
        jars=LOG4J,
        flags=ASYNC_LOGGERS,
        releases=(11, 99),
    ),
    incident(
        "cache-loaders-need-each-other",
        "FreshLibraries loaders",
        "ben-manes/caffeine/issues/89",
        r"login-ops",
        r"login-dev",
        CYCLE + r"|recursi",
        jars=("guava",),
    ),
    incident(
        "jetty-full-of-stalled-uploads",
        "FreshHttp uploads",
        "jetty/jetty.project/issues/12434",
        r"qtp|QueuedThreadPool",
        r"storeUpload",
        r"HttpInput|blockForContent|\bbody\b|client",
        jars=JETTY,
    ),
    incident(
        "tomcat-calls-itself",
        "FreshHttp self-call",
        "apereo/cas/pull/3187",
        r"fetchProfile",
        r":{port}\b|port {port}\b",
        ITSELF + r"|(this|same) (jvm|process|server)",
        jars=("tomcat10-embed-core", "jakarta-annotation-api"),
        releases=(11, 99),
    ),
    incident(
        "token-refresh-behind-its-callers",
        "FreshHttp token",
        "lysine-dev/okhttp/issues/7904",
        r"refreshToken",
        r"okhttp",
        ITSELF + r"|dispatcher|per.?host|queued",
        jars=("okhttp", "okio"),
    ),
    incident(
        "error-responses-never-closed",
        "FreshHttp unread",
        "mitre/HTTP-Proxy-Servlet/pull/23",
        r"Proxy\.forward",
        r"pool",
        r"leak|(not|never) (been )?(closed|released|returned|consumed)|no thread (holds|uses)",
        jars=("httpclient", "httpcore", "commons-logging", "commons-codec"),
    ),
]

HEALTHY = [
    healthy("jetty-streams-events", "events", jars=JETTY),
    healthy(
        "listen-beside-a-busy-pool",
        "listen",
        jars=("postgresql", "HikariCP") + SLF4J,
        needs=("postgresql",),
        releases=(11, 99),
    ),
    healthy("netty-with-silent-clients", "echo", jars=NETTY, releases=(11, 99)),
    healthy("followers-wait-to-accept", "followers"),
    healthy("supervised-quiet-sidecar", "sidecar"),
    healthy("throttled-crawler", "throttled", jars=("guava",)),
    healthy("simulation-in-lockstep", "lockstep"),
    healthy("pool-of-idle-consumer-loops", "consumers"),
    healthy(
        "async-logger-polls-its-ring",
        "logging",
        jars=LOG4J,
        flags=ASYNC_LOGGERS + ("-Dlog4j2.asyncLoggerWaitStrategy=Sleep",),
        releases=(11, 99),
    ),
    healthy("cache-keeps-most-of-the-heap", "cache", jars=("caffeine",)),
]
