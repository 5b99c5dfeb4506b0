//! Writes the table of RPCs, and for each service a trait and the function that turns it into handlers.

use protox::prost_reflect::{DescriptorPool, MethodDescriptor, ServiceDescriptor};

use crate::{Outcome, rust_path};

pub fn methods(pool: &DescriptorPool) -> Outcome<String> {
    let mut methods: Vec<_> = pool.services().flat_map(|service| service.methods().collect::<Vec<_>>()).collect();
    methods.sort_by_key(path);
    let mut rows = String::new();
    for method in methods {
        let value = |name: &str| {
            let extension = pool.get_extension_by_name(&format!("turnhall.v1.{name}")).ok_or("an option is missing")?;
            Outcome::Ok(method.options().get_extension(&extension).into_owned())
        };
        let option = |name| Outcome::Ok(value(name)?.as_bool() == Some(true));
        rows += &format!(
            "Contract {{ name: {:?}, is_internal: {}, is_read: {}, is_admin: {}, role: {:?}, is_poll: {}, streams: {} }},\n",
            path(&method),
            method.parent_service().package_name() != "turnhall.v1",
            option("read")?,
            option("admin")?,
            value("role")?.as_str().unwrap_or_default(),
            option("poll")?,
            method.is_server_streaming(),
        );
    }
    Ok(format!("&[{rows}]"))
}

/// A handler takes one request, so the link, which streams them, has none.
pub fn modules(pool: &DescriptorPool, package: &str) -> String {
    let has_handlers = |service: &ServiceDescriptor| !service.methods().any(|method| method.is_client_streaming());
    pool.services().filter(|service| service.package_name() == package).filter(has_handlers).map(module).collect()
}

fn module(service: ServiceDescriptor) -> String {
    let (mut items, mut handlers) = (String::new(), String::new());
    for method in service.methods() {
        let (name, function, request) =
            (method.name(), snake_case(method.name()), rust_path(method.input().full_name()));
        let (mut reply, mut kind) = (rust_path(method.output().full_name()), "unary");
        if method.is_server_streaming() {
            items += &format!("type {name}Stream: crate::server::ReplyStream;\n");
            (reply, kind) = (format!("Self::{name}Stream"), "streaming");
        }
        items += &format!(
            "async fn {function}(&self, request: tonic::Request<{request}>) \
             -> Result<tonic::Response<{reply}>, tonic::Status>;\n"
        );
        handlers += &format!(
            "({:?}, crate::server::{kind}(&service, |service, request| service.{function}(request))),\n",
            path(&method)
        );
    }
    let (name, module) = (service.name(), snake_case(service.name()));
    format!(
        "#[doc(hidden)]\npub mod {module}_server {{\n\
         #[tonic::async_trait]\npub trait {name}: Send + Sync + 'static {{\n{items}}}\n\
         pub fn handlers<S: {name}>(service: std::sync::Arc<S>) -> crate::server::Handlers {{\nvec![{handlers}]\n}}\n}}\n"
    )
}

fn path(method: &MethodDescriptor) -> String {
    format!("{}/{}", method.parent_service().full_name(), method.name())
}

fn snake_case(name: &str) -> String {
    let letter = |(index, letter): (usize, char)| {
        (index > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    };
    name.char_indices().flat_map(letter).collect()
}
