//! The web client's files.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;
use std::sync::OnceLock;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use flate2::read::GzDecoder;
use http::header::{
    ACCEPT, ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG,
    IF_NONE_MATCH, VARY, X_FRAME_OPTIONS,
};
use http::{HeaderMap, HeaderName, Method, StatusCode};
use turnhall_runtime::error::internal;

use crate::error;

/// A worker obeys the policy of its own script, so every file has it.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; \
                      form-action 'self'; frame-ancestors 'none'";
const INDEX: &str = "/index.html";
/// A game's own board runs in this page. It has no origin, and so no session, and can load nothing from the network.
const FRAME: &str = "/frame.html";
const FRAME_POLICY: &str = "sandbox allow-scripts allow-forms; default-src 'none'; \
                            script-src 'unsafe-inline' 'unsafe-eval' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; \
                            img-src data: blob:; font-src data:; media-src data: blob:; form-action 'none'; \
                            base-uri 'none'; frame-ancestors 'self'";
/// Where the workbench is, in a server that has one.
const WORKBENCH: &str = "/workbench";
/// The files here have a hash of their content in their names.
const HASHED: &str = "/assets/";

/// Each file's path in a URL, and its content, gzipped.
pub type PageFiles = &'static [(&'static str, &'static [u8])];

pub struct Page(HashMap<&'static str, File>);

struct File {
    path: &'static str,
    gzipped: &'static [u8],
    /// The unzipped content, made on first use since few clients need it.
    plain: OnceLock<Result<Bytes, String>>,
    tag: String,
}

impl Page {
    pub fn new(files: PageFiles, has_workbench: bool) -> Self {
        let file = |&(path, gzipped)| {
            let tag = format!("\"{:x}\"", BuildHasherDefault::<DefaultHasher>::new().hash_one(gzipped));
            (path, File { path, gzipped, plain: OnceLock::new(), tag })
        };
        Self(files.iter().filter(|(path, _)| has_workbench || !path.starts_with(WORKBENCH)).map(file).collect())
    }

    /// Answers a request that no route took, if it is for the page.
    pub fn answer(&self, request: &Request) -> Option<Response> {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return None;
        }
        let (path, headers) = (request.uri().path(), request.headers());
        let file = self.0.get(path).or_else(|| self.0.get(&*format!("{}{INDEX}", path.trim_end_matches('/'))));
        let file = file.or_else(|| self.0.get(INDEX).filter(|_| is_in_app(path, headers)))?;
        Some(file.respond(headers))
    }
}

/// The app routes its own URLs, which a browser opens. A program that mistypes a route still gets the API's error.
fn is_in_app(path: &str, headers: &HeaderMap) -> bool {
    let first = path.split('/').nth(1).unwrap_or_default();
    // A dot marks a file, or a gRPC service.
    let is_reserved = matches!(first, "v1" | "assets") || first.contains('.');
    !is_reserved && accepts(headers, ACCEPT, "text/html")
}

impl File {
    fn respond(&self, request: &HeaderMap) -> Response {
        let caching = if self.path.starts_with(HASHED) { "public, max-age=31536000, immutable" } else { "no-cache" };
        let (policy, framing) = if self.path == FRAME { (FRAME_POLICY, "SAMEORIGIN") } else { (POLICY, "DENY") };
        let headers = [
            (CACHE_CONTROL, caching),
            (VARY, "accept, accept-encoding"),
            (CONTENT_SECURITY_POLICY, policy),
            (X_FRAME_OPTIONS, framing),
        ];
        // Weak, since it stands for both encodings.
        let headers = (headers, [(ETAG, format!("W/{}", self.tag))]);
        if items(request, IF_NONE_MATCH).any(|tag| tag.trim_start_matches("W/") == self.tag) {
            return (StatusCode::NOT_MODIFIED, headers, ()).into_response();
        }
        let headers = (headers, [(CONTENT_TYPE, media_type(self.path))]);
        if accepts(request, ACCEPT_ENCODING, "gzip") {
            return (headers, [(CONTENT_ENCODING, "gzip")], self.gzipped).into_response();
        }
        match self.plain.get_or_init(|| unzip(self.gzipped).map_err(|error| format!("{}: {error}", self.path))) {
            Ok(plain) => (headers, plain.clone()).into_response(),
            Err(cause) => error::response(&internal(cause)),
        }
    }
}

fn unzip(gzipped: &[u8]) -> std::io::Result<Bytes> {
    let mut plain = Vec::new();
    GzDecoder::new(gzipped).read_to_end(&mut plain)?;
    Ok(plain.into())
}

fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

/// Whether the header names `wanted`, with a weight above zero.
fn accepts(headers: &HeaderMap, name: HeaderName, wanted: &str) -> bool {
    items(headers, name).any(|item| {
        let mut parts = item.split(';').map(str::trim);
        parts.next().is_some_and(|named| named.eq_ignore_ascii_case(wanted))
            && !parts.any(|part| part.strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0)))
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        "wasm" => "application/wasm",
        "webmanifest" => "application/manifest+json",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}
