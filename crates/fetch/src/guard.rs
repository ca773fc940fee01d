//! Keeping requests that strangers can steer away from the operator's own network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::{Ipv4Net, Ipv6Net};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use crate::Cause;

/// IANA's special-purpose IPv4 blocks that are not globally reachable, with multicast and the reserved block.
const SPECIAL_V4: [Ipv4Net; 14] = [
    v4([0, 0, 0, 0], 8),
    v4([10, 0, 0, 0], 8),
    v4([100, 64, 0, 0], 10),
    v4([127, 0, 0, 0], 8),
    v4([169, 254, 0, 0], 16),
    v4([172, 16, 0, 0], 12),
    v4([192, 0, 0, 0], 24),
    v4([192, 0, 2, 0], 24),
    v4([192, 88, 99, 0], 24),
    v4([192, 168, 0, 0], 16),
    v4([198, 18, 0, 0], 15),
    v4([198, 51, 100, 0], 24),
    v4([203, 0, 113, 0], 24),
    v4([224, 0, 0, 0], 3),
];
const GLOBAL_UNICAST: Ipv6Net = v6(0x2000, 0, 3);
/// Inside global unicast: protocol assignments such as Teredo, documentation, and 6to4, which can carry any IPv4 address.
const SPECIAL_V6: [Ipv6Net; 4] = [v6(0x2001, 0, 23), v6(0x2001, 0xdb8, 32), v6(0x2002, 0, 16), v6(0x3fff, 0, 20)];
const NAT64: Ipv6Net = v6(0x64, 0xff9b, 96);

const fn v4(octets: [u8; 4], prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::from_octets(octets), prefix)
}

const fn v6(first: u16, second: u16, prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(first, second, 0, 0, 0, 0, 0, 0), prefix)
}

/// Whether an address belongs to the public internet. An IPv4 address wrapped in IPv6 is judged as itself.
fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !SPECIAL_V4.iter().any(|block| block.contains(&address)),
        IpAddr::V6(address) if NAT64.contains(&address) => is_public(Ipv4Addr::from(address.to_bits() as u32).into()),
        IpAddr::V6(address) => {
            GLOBAL_UNICAST.contains(&address) && !SPECIAL_V6.iter().any(|block| block.contains(&address))
        }
    }
}

/// Which addresses a request may go to.
#[derive(Clone, Debug)]
pub enum Reach {
    /// Any address. For those that the operator chose.
    Anywhere,
    /// Public addresses, and the hosts listed, whatever their address.
    Public { also: Vec<String> },
}

impl Default for Reach {
    fn default() -> Self {
        Self::Public { also: Vec::new() }
    }
}

impl Reach {
    /// Whether the host must be looked up by [`PublicOnly`]. A numeric host is never looked up, so it is judged here.
    pub(crate) fn guards(&self, url: &Url) -> Result<bool, Cause> {
        let Self::Public { also } = self else { return Ok(false) };
        if url.host_str().is_some_and(|host| also.iter().any(|listed| listed.eq_ignore_ascii_case(host))) {
            return Ok(false);
        }
        match url.host() {
            Some(Host::Ipv4(address)) if !is_public(address.into()) => Err(Cause::PrivateAddress),
            Some(Host::Ipv6(address)) if !is_public(address.into()) => Err(Cause::PrivateAddress),
            _ => Ok(true),
        }
    }
}

/// Checks a name in the very look-up that the connection uses, so a second answer cannot differ from the first.
pub(crate) struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !addresses.iter().all(|address| is_public(address.ip())) {
                return Err(Cause::PrivateAddress.into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.0.7 172.31.255.255 192.168.1.1 198.19.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::7f00:1 fc00::1 fe80::1 ff02::1 2001::1 2002:a00:1::";
        let public = "1.1.1.1 100.128.0.1 172.32.0.1 223.255.255.255 ::ffff:1.1.1.1 64:ff9b::101:101 2606:4700::1";
        for (addresses, expected) in [(private, false), (public, true)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn every_spelling_of_a_numeric_host_is_judged() {
        for host in ["127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "[::ffff:127.0.0.1]", "shop.example@10.0.0.1"] {
            let url = Url::parse(&format!("http://{host}/")).unwrap();
            assert!(matches!(Reach::default().guards(&url), Err(Cause::PrivateAddress)), "{host}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn wrapping_an_address_in_ipv6_changes_nothing(bits: u32) {
            let address = Ipv4Addr::from(bits);
            let translated = Ipv6Addr::from(NAT64.addr().to_bits() | u128::from(bits));
            prop_assert_eq!(is_public(address.to_ipv6_mapped().into()), is_public(address.into()));
            prop_assert_eq!(is_public(translated.into()), is_public(address.into()));
        }
    }
}
