"""Keeps pages from leading Footnote to the user's own network."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from engine.errors import BadInput
from engine.reading.addresses import host_of, is_ip_address, port_of, suffix_list, web_parts
from engine.reading.errors import Refused

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[list[str]]]
CARRY_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::ffff:0:0/96"))
# Tunnels such as Clash, Surge and sing-box give every site a made-up address from these.
STAND_INS = tuple(map(ip_network, ("198.18.0.0/15", "240.0.0.0/5", "fc00::/18", "fdfe:dcba:9876::/48")))
KNOWN_SITE = "en.wikipedia.org"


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

    def permits(self, address: Address) -> bool:
        return is_public(address := destination(address)) or any(address in network for network in self.networks)

    def usable(self, addresses: list[Address]) -> list[Address]:
        """Behind a tunnel, one family of made-up addresses is enough, so the other need not be allowed too."""
        return [each for each in addresses if stand_in_range(each) and self.permits(each)] or addresses

    async def check(self, url: str) -> list[str]:
        """The host's addresses, all of them permitted. Connect to these: a second look-up may differ."""
        parts = urlsplit(url)
        host = host_of(parts)
        addresses = await self.addresses(host)
        if (host, port_of(parts)) in self.named:
            return list(map(str, addresses))
        if refused := [each for each in self.usable(addresses) if not self.permits(each)]:
            if not is_ip_address(host) and any(map(stand_in_range, refused)):
                raise Refused(self.tunnel_advice(refused))
            ranges = (f"--allow-net {ip_network(destination(each).packed)}" for each in refused)
            raise Refused(f"private address; allow it with {' '.join(ranges)}")
        # A proxy might know a name that this machine does not.
        if not addresses and not is_public_name(host):
            raise Refused("no such host")
        return list(map(str, self.usable(addresses)))

    async def tunnel(self) -> str:
        """The remedy, if a well-known site has addresses here that would be refused. It only looks the name up."""
        refused = [each for each in self.usable(await self.addresses(KNOWN_SITE)) if not self.permits(each)]
        # A filter that blocks the site answers with an address of this machine.
        made_up = [each for each in refused if not (each.is_loopback or each.is_unspecified)]
        return self.tunnel_advice(made_up) if made_up else ""

    def tunnel_advice(self, refused: list[Address]) -> str:
        ranges = [*filter(None, map(stand_in_range, refused))][:1] or [
            ip_network((each.packed, 16 if each.version == 4 else 64), strict=False)
            for each in map(destination, refused)
        ]
        setting = " ".join(map(str, dict.fromkeys((*self.networks, *ranges))))
        return f"private address, as a tunnel or VPN makes them up; run `footnote config set allow_net {setting}`"

    async def is_on_internet(self, url: str) -> bool:
        """A public name that resolves to nothing may be a site that has closed."""
        host = host_of(urlsplit(url))
        addresses = await self.addresses(host)
        if not addresses or any(map(stand_in_range, addresses)):
            return is_public_name(host)
        return all(is_public(destination(address)) for address in addresses)


def stand_in_range(address: Address) -> IPv4Network | IPv6Network | None:
    return next((network for network in STAND_INS if destination(address) in network), None)


def is_public_name(host: str) -> bool:
    return bool(suffix_list().privatesuffix(host, accept_unknown=False)) and not host.endswith(".arpa")
