"""Healthy JVMs, idle and under load. None may get a finding."""

from typing import Any

from jars import HIKARI, JETTY, LOGGERS, NETTY, POOLS, TOMCAT, XNIO
from known import FROM_11, FROM_21
from staging import Case


def idle(name: str, program: str, *needs: str, **options: Any) -> Case:
    return Case(name, program, needs=needs, in_core=(), **options)


def busy(name: str, program: str, *needs: str, **options: Any) -> Case:
    """Not tried as a core, which cannot show that threads move."""
    return Case(name, program, needs=needs, **options)


CASES = [
    idle("main-on-latch", "Calm latch"),
    idle("main-has-returned", "Calm returned"),
    idle("main-joins-listener", "Calm join"),
    idle("main-at-prompt", "Calm prompt"),
    idle("consumers-await-messages", "Calm consumers"),
    idle("silent-clients", "Calm connections", "silent-clients"),
    idle("daemon-reads-command-socket", "Calm command-socket", "silent-peer"),
    idle("daemon-reads-stdin", "Calm stdin"),
    idle("daemons-watch-child", "Calm sidecar"),
    idle("timers", "Calm timers"),
    idle("hand-made-pool", "Calm hand-made"),
    idle("debug-agent-listens", "Shop quotes", "debug-agent"),
    idle("idle-in-quarter-cpu", "Shop quotes", "quarter-cpu"),
    idle("large-steady-cache", "Calm big-cache"),
    idle("h2-silent-clients", "Servers bare h2", "silent-clients", jars=("h2",), releases=FROM_11),
    idle("tomcat-idle", "Servers idle tomcat", "silent-clients", jars=TOMCAT, releases=FROM_11),
    idle("jetty-idle", "Servers idle jetty", "silent-clients", jars=JETTY),
    idle("netty-idle", "Servers idle netty", "silent-clients", jars=NETTY, releases=FROM_11),
    idle("xnio-idle", "Workers xnio-idle", jars=XNIO, releases=FROM_11),
    *(idle(f"{it}-idle", f"Orders idle {it}", "postgresql", jars=POOLS[it]) for it in POOLS),
    idle("virtual-idle", "Fibers idle", releases=FROM_21),
    busy("pool-always-in-io", "Calm round-trips", "echo-peer"),
    busy("pool-awaits-other-pool", "Calm two-pools", "echo-peer"),
    busy("contended-monitor", "Calm monitor"),
    busy("contended-read-write-lock", "Calm read-write"),
    busy("exceptions-and-long-polls", "Retries tolerant", "silent-peer"),
    busy("back-pressure", "Calm back-pressure"),
    busy("batch-uses-all-workers", "Calm batch", "cpu"),
    busy("many-regular-expressions", "Calm parse", "cpu"),
    busy("allocation-heavy", "Calm churn", "cpu"),
    busy("tomcat-loaded", "Servers loaded tomcat", jars=TOMCAT, releases=FROM_11),
    busy("jetty-loaded", "Servers loaded jetty", jars=JETTY),
    busy("netty-loaded", "Servers loaded netty", jars=NETTY, releases=FROM_11),
    *(busy(f"{it}-loaded", f"Orders loaded {it}", "postgresql", jars=POOLS[it]) for it in POOLS),
    busy("logback-contended", "Output chatter logback", jars=LOGGERS["logback"]),
    busy("logback-async-loaded", "Output chatter logback-async", jars=LOGGERS["logback"]),
    busy("log4j1-contended", "Output chatter log4j1", jars=LOGGERS["log4j1"]),
    busy("log4j2-loaded", "Output chatter log4j2-async", jars=LOGGERS["log4j2"], releases=FROM_11),
    busy("virtual-loaded", "Fibers loaded", releases=FROM_21),
    busy("virtual-hikari", "Fibers loaded-database", "postgresql", jars=HIKARI, releases=FROM_21),
]
