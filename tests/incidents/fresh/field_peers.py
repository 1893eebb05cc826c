"""The clients and servers around a staged JVM, on loopback. One command a line on stdin."""

import asyncio
import base64
import hashlib
import itertools
import os
import re
import sys

HOST = "127.0.0.1"
running = asyncio.Event()  # cleared by `stall`
servers, links, tasks = [], set(), set()


def spawn(work):
    async def quietly():
        try:
            await work
        except (OSError, EOFError, asyncio.TimeoutError):
            pass

    task = asyncio.create_task(quietly())
    tasks.add(task)
    task.add_done_callback(tasks.discard)


async def http(reader, writer, delay="0"):
    """Answers after `delay` seconds. Once stalled, only `/feed` gets any: half a body."""
    while head := await reader.readuntil(b"\r\n\r\n"):
        await asyncio.sleep(float(delay))
        if b" /feed" not in head:
            await running.wait()
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n[1, ")
        await running.wait()
        writer.write(b"2]\r\n")


async def websocket(reader, writer):
    key = re.search(rb"Key: (\S+)", await reader.readuntil(b"\r\n\r\n"))[1]
    proof = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
    writer.write(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
    writer.write(b"Sec-WebSocket-Accept: " + proof + b"\r\n\r\n")
    while not writer.is_closing():
        writer.write(b"\x81\x05hello")
        await asyncio.sleep(45)


async def ldap(reader, writer):
    """Accepts every bind."""
    while request := await reader.read(4096):
        await running.wait()
        if request[5:6] == b"\x60":
            writer.write(b"\x30\x0c" + request[2:5] + b"\x61\x07\x0a\x01\x00\x04\x00\x04\x00")


async def redis(reader, writer):
    while line := await reader.readline():
        if line.startswith(b"BRPOP"):
            await asyncio.sleep(25)  # the next job
        writer.write(b"+OK\r\n")


async def once(reader, writer):
    await reader.readline()
    writer.write(b"+OK\r\n")


async def sink(reader, writer):
    while await running.wait() and await reader.read(65536):
        pass


async def relay(reader, writer, port):
    async def copy(source, target):
        while data := await source.read(65536):
            await running.wait()
            target.write(data)
        target.close()

    back_reader, back_writer = await asyncio.open_connection(HOST, int(port))
    spawn(copy(back_reader, writer))
    await copy(reader, back_writer)


async def serve(kind, *arguments):
    async def talk(reader, writer):
        links.add(writer)
        try:
            await KINDS[kind](reader, writer, *arguments)
        finally:
            links.discard(writer)
            writer.close()

    servers.append(await asyncio.start_server(lambda *link: spawn(talk(*link)), HOST, 0))
    return servers[-1].sockets[0].getsockname()[1]


async def request(port, path, reads=True, patience=None):
    reader, writer = await asyncio.open_connection(HOST, int(port))
    try:
        writer.write(f"GET {path} HTTP/1.1\r\nHost: {HOST}\r\nConnection: close\r\n\r\n".encode())
        if not reads:
            await asyncio.Event().wait()
        while await asyncio.wait_for(reader.read(65536), patience):
            pass
    finally:
        writer.close()


async def load(port, path, rate):
    async def arrive():
        for number in itertools.count():
            if len(tasks) < 600:
                spawn(request(port, path.replace("#", str(number)), patience=30))
            await asyncio.sleep(1 / float(rate))

    spawn(arrive())


async def hold(port, path, count, manner):
    for _ in range(int(count)):
        spawn(request(port, path, manner == "reading"))
        await asyncio.sleep(0.003)


async def stall():
    running.clear()


async def crash():
    for it in [*servers, *links]:
        it.close()


KINDS = {it.__name__: it for it in (http, websocket, ldap, redis, once, sink, relay)}
COMMANDS = {it.__name__: it for it in (serve, load, hold, stall, crash)}


async def main():
    running.set()
    while words := (await asyncio.to_thread(sys.stdin.readline)).split():
        print(await COMMANDS[words[0]](*words[1:]) or 0, flush=True)
    os._exit(0)


asyncio.run(main())
