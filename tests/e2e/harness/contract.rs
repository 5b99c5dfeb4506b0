//! The public RPCs, by their short names, and their messages as JSON.

use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MethodDescriptor, SerializeOptions};
use serde_json::Value;

static METHODS: LazyLock<Vec<MethodDescriptor>> = LazyLock::new(|| {
    let pool = DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).unwrap();
    pool.services().flat_map(|service| service.methods().collect::<Vec<_>>()).collect()
});

pub fn methods() -> &'static [MethodDescriptor] {
    &METHODS
}

pub fn method(name: &str) -> &'static MethodDescriptor {
    methods().iter().find(|method| method.name() == name).expect(name)
}

/// `package.Service/Method`. A name that is in that form already need not exist.
pub fn full_name(name: &str) -> String {
    if name.contains('/') { name.to_owned() } else { format!("{}/{name}", method(name).parent_service().full_name()) }
}

pub fn encode_request(name: &str, request: &Value) -> Vec<u8> {
    DynamicMessage::deserialize(method(name).input(), request).unwrap().encode_to_vec()
}

pub fn decode_reply(name: &str, reply: &[u8]) -> Value {
    let reply = DynamicMessage::decode(method(name).output(), reply).unwrap();
    let options = SerializeOptions::new().skip_default_fields(false);
    reply.serialize_with_options(serde_json::value::Serializer, &options).unwrap()
}
