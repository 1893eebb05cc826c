"""The Debian jars that each library needs."""

SLF4J = ("slf4j-api", "slf4j-nop")
POOLS = {
    "hikari": ("HikariCP", "postgresql", *SLF4J),
    "dbcp": ("commons-dbcp2", "commons-pool2", "commons-logging", "postgresql"),
    "c3p0": ("c3p0", "postgresql"),
}
LOGGERS = {
    "logback": ("logback-classic", "logback-core", "slf4j-api"),
    "log4j1": ("log4j-1.2",),
    "log4j2": ("log4j-api", "log4j-core", "disruptor"),
}
TOMCAT = ("tomcat10-embed-core", "jakarta-annotation-api")
JETTY = ("jetty9-server", "jetty9-http", "jetty9-io", "jetty9-util", "servlet-api")
NETTY = ("netty-transport", "netty-buffer", "netty-common", "netty-resolver", "jctools-core")
JBOSS = ("jboss-threads", "jboss-logging", "wildfly-common")
XNIO = ("xnio-api", "xnio-nio", "wildfly-client-config", *JBOSS)
APACHE4 = ("httpclient", "httpcore", "commons-logging", "commons-codec")
APACHE5 = ("httpclient5", "httpcore5", "httpcore5-h2", *SLF4J)
OKHTTP = ("okhttp", "okio")
HIKARI = POOLS["hikari"]
DBCP = POOLS["dbcp"]
