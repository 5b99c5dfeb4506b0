//! Which web pages may call.

use std::str::FromStr;
use std::time::Duration;

use http::header::{HOST, ORIGIN, RETRY_AFTER};
use http::{HeaderMap, HeaderName, HeaderValue};
use tonic::Status;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
use turnhall_runtime::Reason;
use url::{Position, Url};

const PREFLIGHT_LIFETIME: Duration = Duration::from_secs(7200);

/// The allowed origins, or `None` for any. Any is safe: a token is not a cookie, so a page can only send one that it
/// was given.
#[derive(Clone, Debug)]
pub struct Origins(Option<Vec<HeaderValue>>);

impl Origins {
    pub(crate) fn cors(&self) -> CorsLayer {
        let exposed: [HeaderName; 4] =
            [Status::GRPC_STATUS, Status::GRPC_MESSAGE, Status::GRPC_STATUS_DETAILS, RETRY_AFTER];
        CorsLayer::new()
            .allow_origin(self.0.clone().map_or_else(AllowOrigin::any, AllowOrigin::list))
            .allow_methods(AllowMethods::mirror_request())
            // A wildcard would not cover `authorization`.
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers(exposed)
            .max_age(PREFLIGHT_LIFETIME)
    }

    /// For a WebSocket, to which browsers do not apply CORS. The server's own pages pass, as they would there.
    pub(crate) fn check(&self, headers: &HeaderMap) -> Result<(), Status> {
        let (Some(allowed), Some(origin)) = (&self.0, headers.get(ORIGIN)) else { return Ok(()) };
        let host = origin.to_str().ok().and_then(|origin| origin.split_once("://")).map(|(_, host)| host);
        // A page cannot set a WebSocket's headers, so a forwarded host is believed from any peer.
        let named = [HOST.as_str(), "x-forwarded-host"].into_iter().filter_map(|name| headers.get(name)?.to_str().ok());
        let mut own = named.filter_map(|hosts| hosts.split(',').next());
        if allowed.contains(origin) || own.any(|own| host == Some(own.trim())) {
            return Ok(());
        }
        Err(Reason::OriginNotAllowed.because("Pages from this origin may not call. Add it to `--cors-origins`."))
    }
}

impl FromStr for Origins {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if matches!(text.trim(), "*" | "any") {
            return Ok(Self(None));
        }
        let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
        let read = |item| origin(item).ok_or_else(|| format!("{item:?} is not an origin such as https://game.example"));
        Ok(Self(Some(items.map(read).collect::<Result<_, _>>()?)))
    }
}

/// As a browser writes it. Apps have schemes of their own, such as `capacitor://localhost`.
fn origin(text: &str) -> Option<HeaderValue> {
    let url = Url::parse(text).ok()?;
    let bare = matches!(&url[Position::BeforePath..], "" | "/") && url.username().is_empty();
    (bare && !url.host_str()?.contains('*')).then(|| url[..Position::BeforePath].parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_are_read_as_browsers_write_them() {
        let origins: Origins =
            "HTTPS://Game.example:443/, http://localhost:5173,capacitor://localhost".parse().unwrap();
        assert_eq!(origins.0.unwrap(), ["https://game.example", "http://localhost:5173", "capacitor://localhost"]);
        for bad in ["game.example", "localhost:80", "https://game.example/play", "https://*.example", "https://a.b,*"] {
            assert!(bad.parse::<Origins>().unwrap_err().contains("is not an origin"), "{bad}");
        }
    }
}
