"""Incidents modelled on public reports, and healthy look-alikes. The facts are model-labelled."""

from jars import APACHE5, DBCP, HIKARI, JETTY, NETTY, TOMCAT
from staging import Case

GITHUB = "https://github.com/"

FROM_11, FROM_21 = (11, 99), (21, 99)
DB = ("postgresql",)
UPSTREAM = r"\b{upstream}\b"
SPINS = r"cpu|spin|loop|busy"

CASES: list[Case] = [
    Case(
        "audit-transaction-needs-a-second-connection",
        "PagedData Orders",
        says=(
            r"dbcp|BasicDataSource|GenericObjectPool|connection pool",
            r"twice|second|another|nested|already h[oa]|again|one more|two conn",
            r"writeAudit|placeOrder",
        ),
        jars=TOMCAT + DBCP,
        releases=FROM_11,
        needs=DB,
        source=GITHUB + "spring-projects/spring-framework/issues/26250",
    ),
    Case(
        "payment-call-inside-a-transaction",
        "PagedData Checkout",
        says=(UPSTREAM, r"chargeCard|Checkout\.confirm"),
        jars=TOMCAT + HIKARI,
        releases=FROM_11,
        needs=DB,
        source=GITHUB + "codemate-kr/codemate_BE/issues/147",
    ),
    Case(
        "queries-behind-an-uncommitted-alter-table",
        "PagedData Catalog",
        says=(
            r"\b{db_port}\b|postgres",
            r"findProduct",
            r"quer(y|ies)|statement|sql|answer|repl(y|ies)|silen",
        ),
        jars=JETTY + HIKARI,
        needs=DB,
        source=GITHUB + "un-fao/GeoID/issues/1233",
    ),
    Case(
        "pool-cannot-refill-after-a-failover",
        "PagedData Failover",
        says=(UPSTREAM, r"accounts-db|hikari|connection adder"),
        jars=JETTY + HIKARI,
        needs=DB,
        source=GITHUB + "pgjdbc/pgjdbc/issues/1822",
    ),
    Case(
        "failed-reports-keep-their-connections",
        "PagedData Reports",
        says=(
            r"c3p0|BasicResourcePool|ComboPooled|connection pool",
            (
                r"leak|(not|never) (been )?(returned|closed|given back|released)"
                r"|no (live )?thread (holds|has|uses)"
            ),
        ),
        jars=(*JETTY, "c3p0", "postgresql"),
        needs=DB,
        source=GITHUB + "informatici/openhospital-core/pull/334",
    ),
    Case(
        "container-output-no-longer-read",
        "PagedWeb Console",
        says=(r"pipe|stdout|standard output", r"\b{reader_pid}\b"),
        jars=(*TOMCAT, "log4j-api", "log4j-core"),
        releases=FROM_11,
        needs=("full-pipe",),
        source=GITHUB + "moby/moby/issues/44800",
    ),
    Case(
        "user-agent-pattern-backtracks",
        "PagedWeb Agents",
        says=(r"regex|regular expression", r"detectBrowser"),
        jars=JETTY,
        needs=("cpu",),
        source=GITHUB + "arouel/uadetector/issues/113",
    ),
    Case(
        "signing-keys-do-not-reload",
        "PagedWeb Keys",
        says=(UPSTREAM, r"fetchSigningKeys"),
        jars=(*JETTY, "caffeine"),
        source=GITHUB + "ben-manes/caffeine/issues/1728",
    ),
    Case(
        "name-look-up-outlasts-client-timeouts",
        "PagedWeb Names",
        says=(r"\bdns\b|name server|resolv|look-?up", r"fetchStock|stock\.shop\.test"),
        jars=(*JETTY, "okhttp", "okio"),
        needs=("silent-dns",),
        source=GITHUB + "lysine-dev/okhttp/issues/95",
    ),
    Case(
        "avatar-fetches-take-the-common-pool",
        "PagedWeb Common",
        says=(r"common ?pool", UPSTREAM + r"|fetchAvatar"),
        jars=JETTY,
        flags=("-Djava.util.concurrent.ForkJoinPool.common.parallelism=3",),
        source=GITHUB + "Pyrbu/ZNPCsPlus/pull/229",
    ),
    Case(
        "read-lock-lost-before-a-reload",
        "PagedWeb Routes",
        says=(
            r"read.?lock|for reading|reader",
            (
                r"leak|(not|never|without) (been )?(releas|unlock)|left|idle"
                r"|still holds|forgot|h[eo]lds? .*exec-\d|exec-\d.* holds"
            ),
        ),
        jars=TOMCAT,
        releases=FROM_11,
        source=GITHUB + "ops4j/org.ops4j.pax.logging/issues/267",
    ),
    Case(
        "password-hashes-exceed-the-cpu-limit",
        "PagedWeb Logins",
        says=(r"throttl|quota|cpu limit", r"hashPassword|PBKDF2|qtp"),
        jars=JETTY,
        needs=("cpu", "quarter-cpu"),
        source=GITHUB + "spring-attic/spring-security-oauth/issues/1383",
    ),
    Case(
        "health-checks-leave-sockets-open",
        "PagedWeb Checks",
        says=(r"descriptor|open files|\bfds?\b", UPSTREAM + r"|CLOSE.WAIT"),
        jars=JETTY,
        via=("prlimit", "--nofile=256:256"),
        source=GITHUB + "MeltwaterArchive/dropwizard-extra/pull/31",
    ),
    Case(
        "export-pools-reach-the-pids-limit",
        "PagedWeb Exports",
        says=(r"pids|limit|native thread", r"export-part"),
        jars=JETTY,
        needs=("few-pids",),
        source=GITHUB + "EverNife/EverNifeCore/pull/6",
    ),
    Case(
        "rule-loaders-fill-metaspace",
        "PagedWeb Rules",
        says=(r"metaspace", r"loader|classes"),
        jars=JETTY,
        flags=("-XX:MaxMetaspaceSize=32m",),
        needs=("cpu",),
        source=GITHUB + "spinnaker/orca/pull/3760",
    ),
    Case(
        "api-clients-fill-the-session-store",
        "PagedSessions",
        says=(r"heap", r"session|Privilege"),
        jars=TOMCAT,
        releases=FROM_11,
        needs=("cpu",),
        source=GITHUB + "projectbuendia/buendia/issues/225",
    ),
    Case(
        "login-query-on-an-event-loop",
        "PagedSockets Broker",
        says=(r"event.?loop", r"authenticate|\b{db_port}\b"),
        jars=(*NETTY, "postgresql"),
        releases=FROM_11,
        needs=DB,
        source=GITHUB + "netty/netty/issues/11396",
    ),
    Case(
        "handshake-on-the-accepting-thread",
        "PagedSockets Listener",
        says=(r"tcp-listener|acceptLoop", r"handshake|\btls\b|ssl|read"),
        needs=("silent-clients",),
        source=GITHUB + "dcm4che/dcm4che/issues/939",
    ),
    Case(
        "close-listener-against-an-idle-timer",
        "PagedSockets Realtime",
        says=(r"deadlock|cycle", r"connection-checker", r"activity-timer"),
        jars=JETTY,
        source=GITHUB + "ably/ably-java/issues/1079",
    ),
    Case(
        "finished-command-does-not-exit",
        "PagedJobs Finished",
        says=(r"non-daemon|not (a )?daemon|keeps? .*alive", r"pool-1-thread"),
        source=GITHUB + "jbangdev/jbang/issues/2523",
    ),
    Case(
        "child-asks-before-it-overwrites",
        "PagedJobs Overwrite",
        says=(r"\bcp\b", r"stdin|standard input|its input|for input|reads? .*pipe|prompt"),
        source=GITHUB + "oracle/weblogic-kubernetes-operator/pull/3172",
    ),
    Case(
        "converter-warnings-fill-stderr",
        "PagedJobs Convert",
        says=(r"awk", r"stderr|standard error|error (stream|output|pipe)|\bfd 2\b|descriptor 2\b"),
        source=GITHUB + "ESAPI/esapi-java-legacy/issues/150",
    ),
    Case(
        "start-up-fetches-a-dtd-through-a-firewall",
        "PagedJobs Dtd",
        says=(r"connect", r"\b{peer_port}\b", r"readMappings|xerces|\bdtd\b"),
        needs=("full-backlog",),
        source=GITHUB + "gapt/gapt/issues/192",
    ),
    Case(
        "constant-of-a-subclass-in-parallel-codegen",
        "PagedJobs Types",
        says=(r"initiali[sz]|clinit", r"TypeRef", r"ClassRef"),
        source=GITHUB + "square/javapoet/issues/799",
    ),
    Case(
        "exit-while-the-context-starts",
        "PagedJobs Exit",
        says=(r"exit|shutdown", r"context-closer|closeContext", r"\bmain\b|checkLicence"),
        source=GITHUB + "spring-projects/spring-boot/issues/27049",
    ),
    Case(
        "generators-outlive-their-writer",
        "PagedJobs Seed",
        says=(
            r"queue",
            r"generateRows|generator-",
            r"consumer|nobody|no (live |other )?thread|nothing (takes|drains)|died",
        ),
        source=GITHUB + "mferretti/SeedStream/issues/282",
    ),
    Case(
        "skip-loop-after-short-imports",
        "PagedJobs Truncated",
        says=(SPINS, r"skipHeader"),
        needs=("cpu",),
        source=GITHUB + "epam/parso/issues/13",
    ),
    Case(
        "status-poll-without-a-request-timeout",
        "PagedPoller",
        says=(r"checkTaskStatus|task-monitor", UPSTREAM),
        releases=FROM_11,
        source=GITHUB + "nextflow-io/nextflow/issues/7435",
    ),
    Case(
        "virtual-requests-behind-five-connections",
        "PagedVirtual Quotes",
        says=(UPSTREAM, r"fetchQuote|pool"),
        jars=APACHE5,
        releases=FROM_21,
        source=GITHUB + "OpenFeign/feign/issues/2486",
    ),
    Case(
        "spinning-emitters-starve-their-holder",
        "PagedVirtual Sink",
        says=(SPINS, r"emitNext", r"virtual|carrier|request-\d"),
        flags=("-Djdk.virtualThreadScheduler.parallelism=2",),
        releases=FROM_21,
        needs=("cpu",),
        source=GITHUB + "reactor/reactor-core/issues/4247",
    ),
]

HEALTHY: list[Case] = [
    Case(
        "service-whose-main-has-returned",
        "PagedData Boot",
        jars=TOMCAT + HIKARI,
        releases=FROM_11,
        needs=DB,
    ),
    Case("small-pod-with-a-slow-upstream", "PagedWeb SmallPod", jars=JETTY, needs=("quarter-cpu",)),
    Case("cache-sized-to-most-of-the-heap", "PagedWeb BigCache", jars=(*JETTY, "caffeine")),
    Case("writers-take-turns-at-a-journal", "PagedWeb Journal", jars=JETTY),
    Case("server-with-an-operators-console", "PagedWeb Prompt", jars=JETTY),
    Case("devices-stay-connected-and-quiet", "PagedSockets Gateway", jars=NETTY, releases=FROM_11),
    Case("a-thread-for-each-idle-client", "PagedSockets Sessions"),
    Case("pollers-await-an-empty-queue", "PagedSockets LongPoll"),
    Case("steady-download-in-main", "PagedSockets Download"),
    Case("pipeline-under-back-pressure", "PagedJobs Pipeline"),
    Case("rate-limited-backfill", "PagedJobs Backfill", jars=("guava",)),
    Case("supervised-helper-process", "PagedJobs Helper", jars=JETTY),
    Case("virtual-subscribers-await-messages", "PagedVirtual Inboxes", releases=FROM_21),
    Case("virtual-crawl-through-a-semaphore", "PagedVirtual Crawl", releases=FROM_21),
]
