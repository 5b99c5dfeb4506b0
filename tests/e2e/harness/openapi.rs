//! The server's OpenAPI document, used as a generated client would use it.

use std::net::SocketAddr;

use serde_json::Value;
use tokio::sync::OnceCell;

use super::http;

pub struct OpenApi(pub Value);

pub struct Operation<'a> {
    pub verb: http::Method,
    pub path: &'a str,
    pub description: &'a Value,
}

impl Operation<'_> {
    /// The RPC that the route calls.
    pub fn name(&self) -> &str {
        self.description["operationId"].as_str().unwrap()
    }
}

impl OpenApi {
    pub async fn fetch(address: SocketAddr) -> Self {
        Self(http().get(format!("http://{address}/openapi.json")).send().await.unwrap().json().await.unwrap())
    }

    /// Fetched once, since it is large and every server of a test run has the same.
    pub async fn cached(address: SocketAddr) -> &'static Self {
        static DOCUMENT: OnceCell<OpenApi> = OnceCell::const_new();
        DOCUMENT.get_or_init(|| Self::fetch(address)).await
    }

    pub fn operations(&self) -> impl Iterator<Item = Operation<'_>> {
        self.0["paths"].as_object().unwrap().iter().flat_map(|(path, verbs)| {
            verbs.as_object().unwrap().iter().map(|(verb, description)| Operation {
                verb: verb.to_uppercase().parse().unwrap(),
                path,
                description,
            })
        })
    }

    pub fn operation(&self, name: &str) -> Operation<'_> {
        self.operations().find(|operation| operation.name() == name).expect(name)
    }

    /// Fails unless a reply is what the document promises, and holds nothing more.
    pub fn check_reply(&self, name: &str, status: u16, reply: &Value) {
        let responses = &self.operation(name).description["responses"];
        let response = self.resolve(responses.get(status.to_string()).unwrap_or(&responses["default"]));
        self.check(&response["content"]["application/json"]["schema"], reply);
    }

    fn resolve<'a>(&'a self, item: &'a Value) -> &'a Value {
        match (item["$ref"].as_str(), item["allOf"].get(0)) {
            (Some(reference), _) => self.0.pointer(&reference[1..]).expect(reference),
            (_, Some(only)) => self.resolve(only),
            _ => item,
        }
    }

    fn check(&self, schema: &Value, value: &Value) {
        let schema = self.resolve(schema);
        match (schema["type"].as_str().unwrap(), value) {
            ("object", Value::Object(fields)) => {
                for name in schema["required"].as_array().into_iter().flatten() {
                    assert!(fields.contains_key(name.as_str().unwrap()), "{value} lacks {name}");
                }
                for (name, field) in fields {
                    match schema["properties"].get(name) {
                        Some(schema) => self.check(schema, field),
                        None => assert!(schema.get("additionalProperties").is_some(), "{name} is not described"),
                    }
                }
            }
            ("array", Value::Array(items)) => items.iter().for_each(|item| self.check(&schema["items"], item)),
            ("string", Value::String(_)) => assert!(schema["enum"].as_array().is_none_or(|all| all.contains(value))),
            ("integer", _) if value.is_i64() => {}
            ("number", Value::Number(_)) | ("boolean", Value::Bool(_)) => {}
            (expected, _) => panic!("{value} is no {expected}"),
        }
    }
}
