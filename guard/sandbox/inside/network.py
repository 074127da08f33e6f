"""Tell which socket calls were aimed past the proxy. The network namespace is what stops them."""

import errno
import ipaddress
import socket
import struct
from contextlib import suppress
from pathlib import Path

from . import files, kernel
from .channel import Call, Channel, Stop
from .layout import PROXY

# Some others, such as vsock, are not held by a network namespace.
FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)
DNS_PORT = 53
LONGEST_ADDRESS = 128


class Network:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.own_ports = {0, PROXY[1]}
        self.local_targets: dict[int, str] = {}

    def before(self, call: Call) -> None:
        if call.name == "socket" and call.arguments[0] not in FAMILIES:
            raise Stop("network", f"a socket of family {call.arguments[0]}")

    def after(self, call: Call, error: int) -> None:
        if call.name == "socket":
            if error == errno.EPERM:
                self.channel.send("network", "a raw socket")
        elif call.name in ("bind", "listen"):
            self.own_ports.update(_bound_ports())
        elif not self._note(call, _address(call), error) and error == errno.ENETUNREACH:
            self.channel.send("network", "an address outside the sandbox")

    def finish(self) -> None:
        """Left until now, since a script may knock at its own server before that is listening."""
        for port, target in self.local_targets.items():
            if port not in self.own_ports:
                self.channel.send("network", target)

    def _note(self, call: Call, address: bytes, error: int) -> bool:
        """Return whether a breach was reported."""
        padded = address.ljust(LONGEST_ADDRESS, b"\0")
        family, port = struct.unpack_from("H", padded)[0], int.from_bytes(padded[2:4])
        if family == socket.AF_UNIX and error == errno.ENOENT:
            self.channel.send("missed_socket", files.resolve(call.task, address[2:]))
        if family not in (socket.AF_INET, socket.AF_INET6):
            return False
        host = ipaddress.ip_address(padded[4:8] if family == socket.AF_INET else padded[8:24])
        host = getattr(host, "ipv4_mapped", None) or host
        target = f"{host}:{port}" if host.version == 4 else f"[{host}]:{port}"
        if port != DNS_PORT and (host.is_loopback or host.is_unspecified):
            self.local_targets[port] = target
            return False
        self.channel.send("network", f"a DNS lookup at {target}" if port == DNS_PORT else target)
        return True


def _address(call: Call) -> bytes:
    if call.name == "connect":
        where, size = call.arguments[1:3]
    elif call.name == "sendto":
        where, size = call.arguments[4:6]
    else:
        header = kernel.read_memory(call.task, call.arguments[1], 12)
        where, size = struct.unpack("QI", header.ljust(12, b"\0"))
    return kernel.read_memory(call.task, where, min(size, LONGEST_ADDRESS)) if where else b""


def _bound_ports() -> set[int]:
    ports = set()
    for table in ("tcp", "tcp6", "udp", "udp6"):
        with suppress(FileNotFoundError):
            rows = Path("/proc/net", table).read_text().splitlines()[1:]
            ports |= {int(row.split()[1].rpartition(":")[2], 16) for row in rows}
    return ports
