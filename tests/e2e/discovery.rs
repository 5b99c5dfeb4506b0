//! How a server describes itself: health, reflection and OpenAPI.

use futures_util::{StreamExt, stream};
use serde_json::Value;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::harness::openapi::OpenApi;
use crate::harness::{Deployment, contract, http};

async fn channel(deployment: &Deployment) -> Channel {
    Endpoint::from_shared(format!("http://{}", deployment.address())).unwrap().connect().await.unwrap()
}

#[tokio::test]
async fn a_server_says_what_it_is_and_that_it_is_well() {
    let deployment = Deployment::shared().await;
    for (path, expected) in [("", "<title>Turnhall"), ("healthz", "ok"), ("readyz", "ready")] {
        let response = http().get(format!("http://{}/{path}", deployment.address())).send().await.unwrap();
        assert!(response.error_for_status().unwrap().text().await.unwrap().contains(expected));
    }
    let mut health = HealthClient::new(channel(&deployment).await);
    for service in ["", "turnhall.v1.GameService"] {
        let reply = health.check(HealthCheckRequest { service: service.into() }).await.unwrap();
        assert_eq!(reply.get_ref().status(), ServingStatus::Serving);
    }
}

/// The two versions have the same shape, and types of their own.
macro_rules! reflection_test {
    ($name:ident, $version:ident) => {
        #[tokio::test]
        async fn $name() {
            use tonic_reflection::pb::$version::ServerReflectionRequest;
            use tonic_reflection::pb::$version::server_reflection_client::ServerReflectionClient;
            use tonic_reflection::pb::$version::server_reflection_request::MessageRequest;
            use tonic_reflection::pb::$version::server_reflection_response::MessageResponse;

            let deployment = Deployment::shared().await;
            let mut client = ServerReflectionClient::new(channel(&deployment).await);
            let mut ask = async |question| {
                let request = ServerReflectionRequest { host: String::new(), message_request: Some(question) };
                let mut answers = client.server_reflection_info(stream::iter([request])).await.ok()?.into_inner();
                answers.next().await?.ok()?.message_response
            };

            let list = ask(MessageRequest::ListServices(String::new())).await;
            let Some(MessageResponse::ListServicesResponse(list)) = list else { panic!("{list:?}") };
            for method in contract::methods() {
                assert!(list.service.iter().any(|service| service.name == method.parent_service().full_name()));
            }
            assert!(!list.service.iter().any(|service| service.name.contains("internal")));
            for (symbol, public) in [("turnhall.v1.Game", true), ("turnhall.internal.v1.BotJob", false)] {
                let answer = ask(MessageRequest::FileContainingSymbol(symbol.into())).await;
                assert_eq!(matches!(answer, Some(MessageResponse::FileDescriptorResponse(_))), public, "{symbol}");
            }
        }
    };
}

reflection_test!(reflection_v1_shows_the_public_api_alone, v1);
reflection_test!(reflection_v1alpha_shows_the_public_api_alone, v1alpha);

/// Every REST reply in this suite is also checked against the document.
#[tokio::test]
async fn openapi_describes_every_unary_rpc_with_its_comments() {
    let deployment = Deployment::shared().await;
    let api = OpenApi::fetch(deployment.address()).await;
    assert!(api.0["openapi"].as_str().unwrap().starts_with("3."));
    let unary: Vec<_> = contract::methods().iter().filter(|method| !method.is_server_streaming()).collect();
    assert_eq!(api.operations().count(), unary.len());
    for method in unary {
        let operation = api.operation(method.name());
        let parameters = operation.description["parameters"].as_array().unwrap();
        let in_path: Vec<_> = parameters.iter().filter(|parameter| parameter["in"] == "path").collect();
        assert_eq!(in_path.len(), operation.path.matches('{').count());
        assert!(in_path.iter().all(|parameter| operation.path.contains(parameter["name"].as_str().unwrap())));
    }
    check_references_and_descriptions(&api.0, &api.0);
}

fn check_references_and_descriptions(document: &Value, part: &Value) {
    assert!(part["$ref"].as_str().is_none_or(|reference| document.pointer(&reference[1..]).is_some()), "{part}");
    assert_ne!(part["description"], "", "{part}");
    let fields = part.as_object().into_iter().flat_map(|fields| fields.values());
    let items = part.as_array().into_iter().flatten();
    fields.chain(items).for_each(|inner| check_references_and_descriptions(document, inner));
}
