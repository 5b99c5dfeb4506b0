//! `/openapi.json`, made from the routing table and the contracts with their comments.

mod schemas;

use prost_reflect::FieldDescriptor;
use serde_json::{Map, Value, json};

use self::schemas::{Direction, Schemas, comment};
use crate::api::{Api, Rpc};
use crate::json::MEDIA_TYPE;
use crate::routing::Route;

pub fn document(api: &Api) -> Value {
    let mut schemas = Schemas::default();
    let (mut paths, mut tags) = (json!({}), Map::new());
    for (route, rpc) in api.routed() {
        paths[path(route, rpc)][route.verb.as_str().to_lowercase()] = operation(route, rpc, &mut schemas);
        let service = rpc.descriptor.parent_service();
        let tag = json!({"name": service.name(), "description": comment(&service.parent_file(), service.path())});
        tags.insert(service.name().to_owned(), tag);
    }
    let streams: Map<_, _> = api.rpcs().filter(|rpc| rpc.streams()).map(|rpc| stream(rpc, &mut schemas)).collect();
    json!({
        "openapi": "3.0.3",
        "info": {
            "title": "Turnhall",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "A backend for turn-based board games. Its streams need gRPC, gRPC-Web or `/v1/ws`, \
                            and are under `x-streams`.",
        },
        "tags": tags.into_values().collect::<Vec<_>>(),
        "paths": paths,
        "x-streams": streams,
        "components": {
            "schemas": schemas.finish(),
            "responses": {"Error": error_response()},
            "securitySchemes": {
                "accessToken": {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"},
                "adminKey": {"type": "http", "scheme": "bearer", "description": "The server's `--admin-key`."},
            },
        },
        // Each operation's description says when it needs no token.
        "security": [{"accessToken": []}, {}],
    })
}

/// The route's path, with its parameters spelled as in JSON.
fn path(route: &Route, rpc: &Rpc) -> String {
    rpc.descriptor.input().fields().fold(route.path.to_owned(), |path, field| {
        path.replace(&format!("{{{}}}", field.name()), &format!("{{{}}}", field.json_name()))
    })
}

fn operation(route: &Route, rpc: &Rpc, schemas: &mut Schemas) -> Value {
    let method = &rpc.descriptor;
    let (input, output) = (method.input(), method.output());
    let (in_path, others): (Vec<_>, Vec<_>) =
        input.fields().partition(|field| route.path_fields().any(|name| name == field.name()));
    let mut parameters: Vec<_> = in_path.iter().map(|field| parameter(field, "path", schemas)).collect();
    if !route.has_body {
        parameters.extend(others.iter().map(|field| parameter(field, "query", schemas)));
    }
    let mut operation = json!({
        "operationId": method.name(),
        "tags": [method.parent_service().name()],
        "description": comment(&method.parent_file(), method.path()),
        "parameters": parameters,
        "responses": {
            "200": {
                "description": comment(&output.parent_file(), output.path()),
                "content": {MEDIA_TYPE: {"schema": schemas.message(&output, Direction::Reply)}},
            },
            "default": {"$ref": "#/components/responses/Error"},
        },
    });
    if route.has_body {
        operation["requestBody"] = json!({
            "description": format!("At most {} bytes.", route.request_limit),
            "content": {MEDIA_TYPE: {"schema": schemas.request_body(&input, others)}},
        });
    }
    if route.starts_session {
        operation["security"] = json!([]);
    } else if rpc.is_admin() {
        operation["security"] = json!([{"adminKey": []}]);
        if let role @ ("moderator" | "admin") = rpc.method.contract().role {
            operation["x-least-role"] = role.into();
        }
    }
    operation
}

/// OpenAPI has no form for a stream, but its messages can have schemas.
fn stream(rpc: &Rpc, schemas: &mut Schemas) -> (String, Value) {
    let method = &rpc.descriptor;
    let stream = json!({
        "description": comment(&method.parent_file(), method.path()),
        "request": schemas.request_body(&method.input(), method.input().fields().collect()),
        "message": schemas.message(&method.output(), Direction::Reply),
    });
    (rpc.method.contract().name.to_owned(), stream)
}

fn parameter(field: &FieldDescriptor, place: &str, schemas: &mut Schemas) -> Value {
    json!({
        "name": field.json_name(),
        "in": place,
        "required": place == "path",
        "description": comment(&field.parent_file(), field.path()),
        "schema": schemas.field(field, Direction::Request),
    })
}

fn error_response() -> Value {
    json!({
        "description": "The call was refused, or failed.",
        "headers": {
            "Retry-After": {"description": "Seconds to wait, where a retry helps.", "schema": {"type": "integer"}},
        },
        "content": {MEDIA_TYPE: {"schema": {
            "type": "object",
            "required": ["error"],
            "properties": {"error": {"$ref": "#/components/schemas/Error"}},
        }}},
    })
}
