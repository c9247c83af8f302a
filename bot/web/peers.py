"""Asks Linux which user is at the other end of a loopback connection."""

import os
import socket
import struct
import sys
from ipaddress import ip_address

# From sock_diag(7). /proc/net/tcp says the same, but takes milliseconds to read.
_SOCK_DIAG, _BY_FAMILY, _REQUEST, _ANY = 4, 20, 1, 0xFFFFFFFF
_HEADER = struct.Struct("=IHHII")
_OWNER = struct.Struct("=64xII")

Address = tuple[str, int]


def is_other_user(client: Address, server: Address) -> bool:
    """Whether the client is known to be neither our own user nor root."""
    if sys.platform != "linux":
        return False
    ends = [ip_address(host) for host, _ in (client, server)]
    family = socket.AF_INET if ends[0].version == 4 else socket.AF_INET6
    request = struct.pack("=BBxxI", family, socket.IPPROTO_TCP, _ANY)
    request += struct.pack("!HH16s16s", client[1], server[1], *(end.packed for end in ends))
    request += struct.pack("=III", 0, _ANY, _ANY)
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _SOCK_DIAG) as kernel:
            header = _HEADER.pack(_HEADER.size + len(request), _BY_FAMILY, _REQUEST, 0, 0)
            kernel.send(header + request)
            answer = kernel.recv(1024)
    except OSError:
        return False
    # A browser outside this kernel, as under WSL, has no socket here.
    if _HEADER.unpack_from(answer)[1] != _BY_FAMILY:
        return False
    user, inode = _OWNER.unpack_from(answer, _HEADER.size)
    # A socket that was closed at once has no inode, and no longer tells whose it was.
    return not inode or user not in (os.geteuid(), 0)
