"""Keeps links and redirects away from the user's own machine and network."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx

from core.gather.request import FetchError

Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Desktop proxies answer every look-up with a stand-in from this range.
_STAND_INS = ip_network("198.18.0.0/15")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(str(IPv4Address(address.packed[-4:])))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(str(inner))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast


async def look_up(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class GuardedTransport(httpx.AsyncBaseTransport):
    """Looks a host up once, checks the answer, and connects to that very address."""

    def __init__(self, named_hosts: Collection[str], resolve: Resolver = look_up) -> None:
        self._named_hosts = named_hosts
        self._resolve = resolve
        self._proxies = getproxies()
        self._tls = httpx.create_ssl_context()
        self._addresses: dict[str, list[str]] = {}
        self._pools: dict[tuple[str, str | None], httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode()
        proxy = self._proxy_for(request.url.scheme, host)
        if request.url.host not in self._named_hosts:
            if proxy is None:
                return await self._send_pinned(request, host)
            await self._check_for_proxy(request.url.scheme, host)
        return await self._pool(host, proxy).handle_async_request(request)

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    async def _send_pinned(self, request: httpx.Request, host: str) -> httpx.Response:
        addresses = await self._addresses_of(host)
        if not all(map(is_public, addresses)):
            raise FetchError("private_address")
        for address in list(addresses):
            pinned = httpx.Request(
                request.method,
                request.url.copy_with(host=address),
                headers=request.headers,
                extensions={**request.extensions, "sni_hostname": host},
            )
            try:
                return await self._pool(host, None).handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                addresses.sort(key=address.__eq__)  # Next time it is tried last.
        raise httpx.ConnectError(f"No address of {host} answers.")

    async def _check_for_proxy(self, scheme: str, host: str) -> None:
        """A proxy makes its own look-up, so the certificate has to vouch for what it reaches."""
        try:
            addresses = await self._addresses_of(host)
        except httpx.ConnectError:  # Behind a proxy, public names often do not resolve.
            addresses = []
        for address in addresses:
            is_stand_in = address != host and ip_address(address) in _STAND_INS
            if not is_public(address) and not is_stand_in:
                raise FetchError("private_address")
        if scheme != "https":
            raise FetchError("proxy_needs_https")

    async def _addresses_of(self, host: str) -> list[str]:
        if host not in self._addresses:
            try:
                self._addresses[host] = await self._resolve(host)
            except (OSError, UnicodeError) as error:
                raise httpx.ConnectError(str(error)) from error
        return self._addresses[host]

    def _proxy_for(self, scheme: str, host: str) -> str | None:
        proxy = self._proxies.get(scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass(host):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def _pool(self, host: str, proxy: str | None) -> httpx.AsyncHTTPTransport:
        # Names that share an address must not share a connection verified for one of them.
        if (host, proxy) not in self._pools:
            try:
                self._pools[host, proxy] = httpx.AsyncHTTPTransport(self._tls, proxy=proxy)
            except (ValueError, httpx.InvalidURL) as error:
                raise httpx.ProxyError("The proxy's address is not valid.") from error
        return self._pools[host, proxy]
