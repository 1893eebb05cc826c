"""A JVM that waits for a debugger, and jdb."""

import re

from harness import wait_until

# The JVM picks the port itself, so no other test can take it first.
DEBUG_AGENT = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0"


def debug_port(jvm):
    return wait_until(lambda: re.search(r"Listening .*address: (\d+)\n", jvm.output()))[1]


class Jdb:
    """It prints events from a second thread, whose prompt would land inside the next answer."""

    def __init__(self, start, jdk, jvm):
        self.process = start(jdk.tool("jdb"), "-attach", f"127.0.0.1:{debug_port(jvm)}", wait=False)
        self.await_prompt(0, "No frames on the current call stack", "main[1] ")

    def await_prompt(self, offset, phrase, prompt):
        def answer():
            text = self.process.output()[offset:]
            return prompt in text.partition(phrase)[2] and text

        return wait_until(answer)

    def ask(self, command, phrase, prompt):
        offset = len(self.process.output())
        self.process.tell(command)
        return self.await_prompt(offset, phrase, prompt)
