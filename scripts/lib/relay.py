"""Relays two loopback ports to the API server in the network namespace of process PID.

PORT is direct. PORT + 1 adds a 40 ms round trip, as between a CI runner and a cloud cluster.
Usage: relay.py PID PORT
"""

import asyncio
import contextlib
import ctypes
import functools
import os
import socket
import sys

SLOW_ONE_WAY_SECONDS = 0.02


async def pump(reader, writer, delay):
    """Delays each chunk from its own arrival, so that the delay limits latency and not throughput."""
    clock = asyncio.get_running_loop().time
    queue = asyncio.Queue()

    async def read():
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 18):
                queue.put_nowait((clock() + delay, data))
        queue.put_nowait(None)

    reading = asyncio.create_task(read())
    with contextlib.suppress(OSError):
        while chunk := await queue.get():
            due, data = chunk
            await asyncio.sleep(due - clock())
            writer.write(data)
            await writer.drain()
    reading.cancel()
    writer.close()


async def relay(delay, reader, writer):
    writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", 6443)
    except OSError:
        writer.close()
        return
    await asyncio.gather(pump(reader, inner_writer, delay), pump(inner_reader, writer, delay))


def listen(port):
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        sys.exit(f"Cannot listen on port {port}: {os.strerror(error.errno)}. Set SANDBOX_PORT to another.")


def enter_network_of(pid):
    if ctypes.CDLL(None, use_errno=True).setns(os.open(f"/proc/{pid}/ns/net", os.O_RDONLY), 0):
        raise OSError(ctypes.get_errno(), "setns")


async def main(pid, port):
    # A socket stays in the namespace where it was made: these face the host, later ones the sandbox.
    listeners = {0.0: listen(port), SLOW_ONE_WAY_SECONDS: listen(port + 1)}
    enter_network_of(pid)
    servers = [
        await asyncio.start_server(functools.partial(relay, delay), sock=listener)
        for delay, listener in listeners.items()
    ]
    await asyncio.gather(*(server.serve_forever() for server in servers))


asyncio.run(main(int(sys.argv[1]), int(sys.argv[2])))
