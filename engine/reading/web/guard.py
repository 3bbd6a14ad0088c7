"""Keeps pages from leading Footnote to the user's own network."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from engine.errors import BadInput
from engine.reading.addresses import host_of, is_ip_address, port_of, suffix_list, web_parts
from engine.reading.errors import Refused

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[list[str]]]
CARRY_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::ffff:0:0/96"))
STAND_INS = ip_network("198.18.0.0/15")  # Tunnels such as Clash and Surge give every site an address from here.


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def destination(address: Address) -> Address:
    """An IPv6 address may only wrap an IPv4 one."""
    if isinstance(address, IPv6Address):
        if any(address in network for network in CARRY_IPV4):
            return IPv4Address(int(address) & 0xFFFFFFFF)
        return address.sixtofour or address
    return address


def is_public(address: Address) -> bool:
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)


class Guard:
    def __init__(self, allow_net: Sequence[str], named: Sequence[str], resolve: Resolver) -> None:
        try:
            self.networks = [ip_network(network.strip(), strict=False) for network in allow_net]
        except ValueError as error:
            raise BadInput(f"--allow-net takes a range such as 10.0.0.0/8: {error}.") from None
        self.named = {(host_of(parts), port_of(parts)) for parts in map(web_parts, named) if parts}
        self.resolve = resolve

    async def addresses(self, host: str) -> list[Address]:
        try:
            found = [host] if is_ip_address(host) else await self.resolve(host)
        except (OSError, ValueError):
            return []
        return [ip_address(address) for address in found]

    async def check(self, url: str) -> list[str]:
        """The host's addresses, all of them permitted. Connect to these: a second look-up may differ."""
        parts = urlsplit(url)
        host = host_of(parts)
        addresses = await self.addresses(host)
        if (host, port_of(parts)) not in self.named:
            for address in map(destination, addresses):
                if not is_public(address) and not any(address in network for network in self.networks):
                    network = STAND_INS if address in STAND_INS else ip_network(address.packed)
                    raise Refused(f"private address; allow it with --allow-net {network}")
            # A proxy might know a name that this machine does not.
            if not addresses and not is_public_name(host):
                raise Refused("no such host")
        return list(map(str, addresses))

    async def is_on_internet(self, url: str) -> bool:
        """A public name that resolves to nothing may be a site that has closed."""
        host = host_of(urlsplit(url))
        addresses = await self.addresses(host)
        return all(is_public(destination(address)) for address in addresses) if addresses else is_public_name(host)


def is_public_name(host: str) -> bool:
    return bool(suffix_list().privatesuffix(host, accept_unknown=False)) and not host.endswith(".arpa")
