//! Reads libpq's URLs, which may name several hosts. The driver reads a URL of one.

use std::str::FromStr;

use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use url::form_urlencoded;

use crate::StoreError;

/// The parameters that may have a value for each host.
const LISTS: [&str; 3] = ["host", "hostaddr", "port"];
const STATEMENTS_KEPT: usize = 100;

pub struct Target {
    /// One for each host.
    pub urls: Vec<String>,
    pub skips_read_only: bool,
}

impl Target {
    /// An error never quotes the URL, which may hold a password.
    pub fn parse(url: &str) -> Result<Self, StoreError> {
        let unfit = |cause: &str| StoreError::Unfit(cause.to_owned());
        let malformed = || unfit("must look like postgres://USER:PASSWORD@HOST:5432/DATABASE");
        let (scheme, rest) = url.split_once("://").ok_or_else(malformed)?;
        if !matches!(scheme, "postgres" | "postgresql") {
            return Err(malformed());
        }
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (user, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let (wanted, parameters): (Vec<_>, Vec<_>) =
            form_urlencoded::parse(query.as_bytes()).partition(|(name, _)| name == "target_session_attrs");

        let lists = parameters.iter().filter(|(name, _)| LISTS.contains(&&**name)).map(|(_, list)| &**list);
        let lengths: Vec<_> = lists.chain([hosts]).map(|list| list.split(',').count()).collect();
        let count = lengths.iter().copied().max().unwrap_or(1);
        if lengths.iter().any(|&length| length != 1 && length != count) {
            return Err(unfit("must have one port, or as many ports as hosts"));
        }
        let url_of = |index| {
            let mut query = form_urlencoded::Serializer::new(String::new());
            for (name, value) in &parameters {
                query.append_pair(name, if LISTS.contains(&&**name) { item(value, index) } else { value });
            }
            format!("{scheme}://{user}{}{path}?{}", item(hosts, index), query.finish())
        };
        let urls: Vec<_> = (0..count).map(url_of).collect();
        if urls.iter().any(|url| options(url).is_err()) {
            return Err(malformed());
        }
        let skips_read_only = match wanted.last().map(|(_, value)| &**value) {
            // Whatever the URL says, a standby is of no use while another host may be the primary.
            None | Some("any") => count > 1,
            Some("read-write" | "primary") => true,
            Some(_) => {
                return Err(unfit("must lead to a primary: target_session_attrs can be read-write, primary or any"));
            }
        };
        Ok(Self { urls, skips_read_only })
    }
}

/// A list of one stands for every host.
fn item(list: &str, index: usize) -> &str {
    list.split(',').nth(index).unwrap_or(list)
}

pub fn options(url: &str) -> Result<PgConnectOptions, sqlx::Error> {
    // PgBouncer refuses `extra_float_digits`. Without the cache, it could bind our values to another client's statement.
    let options = PgConnectOptions::from_str(url)?.extra_float_digits(None).statement_cache_capacity(STATEMENTS_KEPT);
    Ok(options.disable_statement_logging())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_gives_each_of_its_hosts_with_the_rest_unchanged() {
        for (url, hosts, skips_read_only) in [
            ("postgres://me:a%2Cb@one:1/db", &["one 1"][..], false),
            ("postgres://me:a,b@one:1/db?target_session_attrs=primary", &["one 1"], true),
            ("postgresql://me:p@ss@one:1,two:2,three:3/db?sslmode=require", &["one 1", "two 2", "three 3"], true),
            ("postgres://me@one:1,two:2/db?target_session_attrs=read-write", &["one 1", "two 2"], true),
            ("postgres:///db?host=one,two&port=1,2&user=me&target_session_attrs=any", &["one 1", "two 2"], true),
            ("postgres:///db?host=one,two&port=7&user=me", &["one 7", "two 7"], true),
        ] {
            let target = Target::parse(url).unwrap();
            let parsed: Vec<_> = target.urls.iter().map(|url| options(url).unwrap()).collect();
            assert!(parsed.iter().all(|it| (it.get_username(), it.get_database()) == ("me", Some("db"))), "{url}");
            let found: Vec<_> = parsed.iter().map(|it| format!("{} {}", it.get_host(), it.get_port())).collect();
            assert_eq!(found, hosts, "{url}");
            assert_eq!(target.skips_read_only, skips_read_only, "{url}");
        }
        assert_eq!(Target::parse("postgres://[::1]:1,[::2]:2/db").unwrap().urls[1], "postgres://[::2]:2/db?");
    }

    #[test]
    fn a_url_that_cannot_lead_to_a_primary_is_refused_with_the_cause() {
        for (url, cause) in [
            ("postgres://one:1,two:port/db", "must look like"),
            ("postgres:///db?host=a,b,c&port=1,2", "as many ports as hosts"),
            ("postgres://one,two/db?target_session_attrs=standby", "target_session_attrs"),
        ] {
            assert!(Target::parse(url).err().unwrap().to_string().contains(cause), "{url}");
        }
    }
}
