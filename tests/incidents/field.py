"""Incidents modelled on public reports, and healthy look-alikes. The facts are model-labelled."""

from pathlib import Path
from typing import Any

from jars import APACHE4, APACHE5, DBCP, HIKARI, JETTY, LOGGERS, NETTY, OKHTTP, SLF4J, TOMCAT
from staging import Case

GITHUB = "https://github.com/"
PEERS = f"-Dfield.peers={Path(__file__).resolve().parent / 'fresh' / 'field_peers.py'}"

LOGBACK = LOGGERS["logback"]

UPSTREAM = r"\b{upstream}\b"
PEER = r"\b{peer_port}\b"
DB = r"\b{db_port}\b|postgres|database|jdbc"
FULL_HEAP = r"heap|out ?of ?memory|garbage|collector|\bGC\b"
PG = ("postgresql",)
CPU = ("cpu",)


def case(name: str, program: str, source: str = "", *says: str, **more: Any) -> Case:
    if {TOMCAT[0], NETTY[0], APACHE5[0]} & set(more.get("jars", ())):  # they fail on 8
        more["releases"] = (11, 99)
    more["flags"] = (PEERS, *more.get("flags", ()))
    return Case(name, program, says, source=source and GITHUB + source, **more)


CASES: list[Case] = [
    case(
        "tls-handshake-never-answered",
        "FieldClients SyncJob",
        "davidmoten/odata-client/pull/21",
        PEER,
        r"syncDirectory|directory-sync",
        r"handshake|\bTLS|SSL",
        jars=JETTY + APACHE4,
        needs=("silent-peer",),
    ),
    case(
        "two-connections-for-a-busy-route",
        "FieldClients Texts",
        "twilio/twilio-java/pull/768",
        r"route|connection pool|http ?client|ConnPool|ConnectionManager",
        r"sendText|" + UPSTREAM,
        r"\b(2|two)\b",
        jars=TOMCAT + APACHE4,
    ),
    case(
        "webhooks-queue-in-the-dispatcher",
        "FieldClients Webhooks",
        "lysine-dev/okhttp/issues/8032",
        UPSTREAM,
        r"okhttp|dispatcher",
        jars=JETTY + OKHTTP,
    ),
    case(
        "feed-body-stops-halfway",
        "FieldJdkClient HalfBody",
        "w3stling/rssreader/issues/163",
        r"readFeed|feed-poller",
        UPSTREAM + r"|response|\bbody|http ?client",
        releases=(11, 99),
    ),
    case(
        "logins-await-a-silent-directory",
        "FieldClients Ldap",
        "OpenLiberty/open-liberty/issues/4949",
        UPSTREAM,
        r"authenticate|jndi|LdapCtx|LdapClient|LdapRequest|\bLDAP (server|request|reply)",
        jars=JETTY,
    ),
    case(
        "requests-behind-one-name-lookup",
        "FieldClients Billing",
        "eclipse-openj9/openj9/issues/22409",
        r"\bDNS\b|name ?server|resolv|look.?up",
        r"locateBilling|billing\.shop",
        jars=JETTY,
        needs=("silent-dns",),
    ),
    case(
        "lazy-connect-into-a-firewall",
        "FieldClients DroppedSyn",
        "redis/jedis/issues/1546",
        PEER,
        r"\bconnect(s|ing|0)?\b|SYN.SENT",
        r"cacheConnection|Wire\.<init>",
        jars=TOMCAT,
        needs=("full-backlog",),
    ),
    case(
        "fan-out-outruns-the-common-pool",
        "FieldClients FanOut",
        "mebigfatguy/fb-contrib/issues/335",
        r"common.?pool",
        r"fetchQuote|" + UPSTREAM,
        jars=TOMCAT,
        flags=("-Djava.util.concurrent.ForkJoinPool.common.parallelism=3",),
    ),
    case(
        "subscriptions-take-the-whole-pool",
        "FieldClients Subscribers",
        "redis/jedis/issues/368",
        r"pool",
        r"order-router|\.subscribe\b",
        jars=(*JETTY, "commons-pool2"),
    ),
    case(
        "permission-load-blocks-its-readers",
        "FieldClients CacheLoad",
        "ben-manes/caffeine/issues/997",
        UPSTREAM,
        r"loadPermissions|caffeine",
        jars=(*TOMCAT, "caffeine"),
    ),
    case(
        "close-wait-sockets-use-up-descriptors",
        "FieldClients CloseWait",
        "http-kit/http-kit/issues/326",
        r"descriptor|open files|nofile",
        r"CLOSE.WAIT|socket|" + UPSTREAM,
        jars=JETTY,
        via=("prlimit", "--nofile=256:256"),
    ),
    case(
        "concurrent-index-awaits-its-own-migration",
        "FieldData ConcurrentIndex",
        "flyway/flyway/issues/3497",
        DB,
        r"applyMigration",
        jars=PG,
        needs=PG,
    ),
    case(
        "audit-in-a-new-transaction-at-a-peak",
        "FieldData RequiresNew",
        "spring-projects/spring-framework/issues/26250",
        r"orders-db|hikari",
        r"writeAudit|twice|second|another|already h|nested|one more",
        jars=TOMCAT + HIKARI,
        needs=PG,
    ),
    case(
        "old-primary-goes-silent",
        "FieldData Failover",
        "brettwooldridge/HikariCP/issues/2161",
        UPSTREAM,
        r"findCustomer|customers-db",
        jars=JETTY + HIKARI,
        needs=PG,
    ),
    case(
        "c3p0-retries-a-database-that-is-down",
        "FieldData DatabaseDown",
        "swaldman/c3p0/issues/120",
        r"c3p0|BasicResourcePool",
        UPSTREAM + r"|refus|unreachable|\bdown\b|(cannot|can't|fail\w*|unable|trying|tries)( to)? "
        r"(open|connect|acquire|create|make|reach)|retr(y|ies)"
        r"|has no connection|\b0 (open|connections|of)",
        jars=(*JETTY, "c3p0", *PG),
        needs=PG,
    ),
    case(
        "transactions-queued-behind-borrowers",
        "FieldData Transfers",
        "slick/slick/issues/1274",
        r"dbcp|BasicDataSource|GenericObjectPool|connection pool",
        r"db-executor|beginTransfer",
        r"queue",
        jars=JETTY + DBCP,
        needs=PG,
    ),
    case(
        "login-queries-on-every-event-loop",
        "FieldData QueryOnLoop",
        "moquette-io/moquette/issues/554",
        r"event.?loop",
        r"checkLogin|" + DB,
        jars=NETTY + HIKARI,
        needs=PG,
    ),
    case(
        "producer-buffer-full-behind-a-selector",
        "FieldMessages ProducerBuffer",
        "apache/skywalking/issues/5654",
        r"\.allocate\b|publishTrace|producer-network|" + UPSTREAM,
        r"qtp|jetty|worker|request",
        jars=JETTY,
    ),
    case(
        "broadcast-stuck-on-one-client",
        "FieldMessages Broadcast",
        "gnacho/netpulse/issues/200",
        r"sse-broadcaster|\.broadcast\b",
        r"writ(e|ing)|send|not read|stopped reading",
        r"client|peer|socket|127\.0\.0\.1",
        jars=TOMCAT,
    ),
    case(
        "log-collector-stops-reading",
        "FieldMessages LogSocket",
        "logfellow/logstash-logback-encoder/issues/910",
        UPSTREAM,
        r"log4j|appender|logging|TcpSocketManager",
        jars=(*JETTY, "log4j-api", "log4j-core"),
    ),
    case(
        "masking-pattern-under-the-log-lock",
        "FieldMessages Masking",
        "stacktale/stacktale/issues/118",
        r"regex|regular expression",
        r"Redactor",
        jars=JETTY + LOGBACK,
        needs=CPU,
        flags=("-Dorg.eclipse.jetty.util.log.class=org.eclipse.jetty.util.log.StdErrLog",),
    ),
    case(
        "a-session-for-every-api-call",
        "FieldMemory ApiCalls",
        "projectbuendia/buendia/issues/225",
        FULL_HEAP,
        r"session|Privilege",
        jars=TOMCAT,
        flags=("-Xmx64m",),
        needs=CPU,
    ),
    case(
        "metrics-named-after-order-ids",
        "FieldMemory Timers",
        "micrometer-metrics/micrometer/issues/3038",
        FULL_HEAP,
        r"REGISTRY|codahale|metrics",
        jars=(*JETTY, "metrics-core", *SLF4J),
        flags=("-Xmx64m",),
        needs=CPU,
    ),
    case(
        "templates-compiled-into-metaspace",
        "FieldMemory Templates",
        "spring-io/initializr/issues/288",
        r"metaspace",
        r"loader|classes",
        jars=JETTY,
        flags=("-XX:MaxMetaspaceSize=32m",),
        needs=CPU,
    ),
    case(
        "every-export-calls-system-gc",
        "FieldMemory Exports",
        "LucidDB/luciddb/issues/706",
        r"System\.gc|Runtime\.gc|explicit",
        r"closeDocument|qtp|collect|pause",
        jars=JETTY,
        needs=CPU,
    ),
    case(
        "skip-loop-on-a-truncated-upload",
        "FieldJobs Truncated",
        "joniles/mpxj/pull/105",
        r"skipFully",
        r"cpu|loop|spin|busy|\bcore\b",
        jars=JETTY,
        needs=CPU,
    ),
    case(
        "finished-job-kept-alive-by-its-pool",
        "FieldJobs Report",
        "jbangdev/jbang/issues/2523",
        r"report-upload",
        r"daemon|alive|exit|shut",
    ),
    case(
        "build-tool-asks-a-question",
        "FieldJobs Prompt",
        "yougov/velociraptor/issues/229",
        r"fetch\.sh|\bsh\b|child",
        r"stdin|standard input|its input|for input|\b(fd|descriptor) 0",
    ),
    case(
        "builders-poll-a-locked-repository",
        "FieldJobs RepositoryLock",
        "apache/maven/issues/7441",
        r"lockArtifact",
        r"ledger\.db|\b{locker_pid}\b|file lock",
        needs=("locked-file",),
    ),
    case(
        "bean-awaits-work-that-needs-the-container",
        "FieldJobs Singletons",
        "spring-projects/spring-framework/issues/34247",
        r"\bmain\b",
        r"bootstrap-",
        r"deadlock|cycle|each other|future|\bjoin",
    ),
]

HEALTHY: list[Case] = [
    case("shop-with-calls-always-in-flight", "FieldHealthy Steady", jars=TOMCAT + HIKARI, needs=PG),
    case("consumers-long-poll-an-empty-queue", "FieldHealthy LongPoll", jars=APACHE5),
    case("open-event-streams-between-pings", "FieldHealthy Streams", jars=TOMCAT),
    case("config-watches-held-open", "FieldHealthy Watches", jars=JETTY),
    case("backfill-keeps-to-its-quota", "FieldHealthy Backfill", jars=("guava",)),
    case("workers-block-on-an-empty-list", "FieldHealthy ListWorkers"),
    case(
        "bounded-cache-takes-most-of-the-heap", "FieldHealthy WarmCache", jars=(*JETTY, "caffeine")
    ),
    case("gateway-with-quiet-devices", "FieldHealthy Devices", jars=NETTY),
    case("quiet-websocket-client", "FieldHealthy Socket", jars=OKHTTP),
    case("idle-directory-connections", "FieldHealthy Directory", jars=JETTY),
    case("build-awaits-tests-that-report", "FieldHealthy Fork"),
    case("reader-held-back-by-its-writers", "FieldHealthy Pipeline", jars=HIKARI, needs=PG),
    case("persistent-worker-awaits-a-request", "FieldHealthy Worker"),
    case("virtual-crawlers-take-turns", "FieldHealthy Crawl", releases=(21, 99)),
]
