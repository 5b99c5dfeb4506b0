//! The trusted proxies, whose `X-Forwarded-For` gives a client's address.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use http::HeaderMap;
use ipnet::IpNet;

#[derive(Clone, Debug, Default)]
pub struct Proxies(Vec<IpNet>);

impl Proxies {
    pub(crate) fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address.to_canonical()))
    }

    /// The nearest hop that is not a trusted proxy. Whatever lies to the left of it, the client may have made up.
    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b',')).map(hop);
        let mut client = peer;
        while self.contains(client)
            && let Some(hop) = hops.next().flatten()
        {
            client = hop;
        }
        client
    }
}

/// Some proxies add the port.
fn hop(text: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(text).ok()?.trim();
    text.parse().ok().or_else(|| Some(text.parse::<SocketAddr>().ok()?.ip()))
}

impl FromStr for Proxies {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |item: &str| {
            let range = item.parse().or_else(|_| item.parse().map(|address: IpAddr| address.to_canonical().into()));
            range.map_err(|_| format!("{item:?} is not an address or a range such as 10.0.0.0/8"))
        };
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(read).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_is_the_nearest_hop_that_is_not_trusted() {
        let proxies: Proxies = "10.0.0.0/8, 2001:db8::1".parse().unwrap();
        for (peer, lines, client) in [
            ("192.0.2.9", &["192.0.2.1"][..], "192.0.2.9"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.66, 192.0.2.1, 10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.66", "192.0.2.1:5000", "10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["é, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.66, unknown"], "10.0.0.1"),
            ("2001:db8::1", &["[2001:db8:5::7]:443"], "2001:db8:5::7"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append("x-forwarded-for", http::HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            assert_eq!(proxies.client(peer.parse().unwrap(), &headers).to_string(), client);
        }
        assert!("10.0.0.0/33".parse::<Proxies>().unwrap_err().contains("is not an address"));
    }
}
