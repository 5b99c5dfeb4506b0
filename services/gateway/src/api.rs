//! The public API as data: the contracts joined with the routing table.

use std::collections::BTreeMap;
use std::sync::Arc;

use prost_reflect::{DescriptorPool, FieldDescriptor, MethodDescriptor};
use tonic::Status;
use turnhall_domain::rules::quote;
use turnhall_runtime::Reason;
use turnhall_runtime::rpc::{Method, Service};

use crate::rates::Class;
use crate::routing::{DEFAULT_REQUEST_LIMIT, MOVES, OTHER_WIDTHS, ROUTES, Route, USUAL_WIDTH};

pub const PACKAGE: &str = "turnhall.v1";

/// A mistake in the contracts or the routing table.
#[derive(Debug, thiserror::Error)]
#[error("the gateway cannot serve the API: {0}")]
pub struct ApiError(String);

impl ApiError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

pub struct Api {
    pool: DescriptorPool,
    /// By `package.Service/Method`. Internal RPCs are not among them, which is what keeps them out of reach.
    rpcs: BTreeMap<String, Arc<Rpc>>,
}

pub struct Rpc {
    pub descriptor: MethodDescriptor,
    pub method: Method,
    pub service: Service,
    /// Absent for a stream.
    pub route: Option<&'static Route>,
    pub is_move: bool,
    pub lane_width: u32,
    /// The field of its request that names a game, if there is one.
    pub game_id: Option<FieldDescriptor>,
}

impl Api {
    pub fn load() -> Result<Self, ApiError> {
        Self::with_routes(ROUTES)
    }

    fn with_routes(routes: &'static [Route]) -> Result<Self, ApiError> {
        let pool = DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).map_err(ApiError::new)?;
        let mut rpcs = BTreeMap::new();
        for service in pool.services() {
            for descriptor in service.methods() {
                let name = format!("{}/{}", service.full_name(), descriptor.name());
                let rpc = Rpc::new(&name, descriptor, routes).map_err(|fault| ApiError(format!("{name} {fault}")))?;
                rpcs.insert(name, Arc::new(rpc));
            }
        }
        match routes.iter().find(|route| !rpcs.contains_key(&full_name(route))) {
            Some(stray) => Err(ApiError(format!("{} has a row, but is no RPC", stray.rpc))),
            None => Ok(Self { pool, rpcs }),
        }
    }

    pub fn find(&self, name: &str) -> Result<&Arc<Rpc>, Status> {
        self.rpcs.get(name).ok_or_else(|| {
            let name = quote(name.rsplit('.').next().unwrap_or(name));
            Reason::UnknownMethod
                .because(format!("There is no method {name}. Name one as in `{PACKAGE}.GameService/MakeMove`."))
        })
    }

    pub fn rpcs(&self) -> impl Iterator<Item = &Arc<Rpc>> {
        self.rpcs.values()
    }

    pub fn routed(&self) -> impl Iterator<Item = (&'static Route, &Arc<Rpc>)> {
        self.rpcs().filter_map(|rpc| Some((rpc.route?, rpc)))
    }

    pub fn service_names(&self) -> Vec<String> {
        self.pool.services().map(|service| service.full_name().to_owned()).collect()
    }
}

impl Rpc {
    fn new(name: &str, descriptor: MethodDescriptor, routes: &'static [Route]) -> Result<Self, String> {
        let rows: Vec<_> = routes.iter().filter(|route| full_name(route) == name).collect();
        let needed = usize::from(!descriptor.is_server_streaming());
        if rows.len() != needed {
            return Err(format!("has {} rows in the routing table, and needs {needed}", rows.len()));
        }
        if descriptor.is_client_streaming() {
            return Err("streams its requests, which only gRPC could carry".into());
        }
        let mut path_fields = rows.iter().flat_map(|route| route.path_fields());
        if let Some(field) = path_fields.find(|field| descriptor.input().get_field_by_name(field).is_none()) {
            return Err(format!("has no field `{field}` for its path"));
        }
        let is = |rpc| name == format!("{PACKAGE}.{rpc}");
        Ok(Self {
            is_move: MOVES.into_iter().any(is),
            lane_width: OTHER_WIDTHS.iter().find(|&&(rpc, _)| is(rpc)).map_or(USUAL_WIDTH, |&(_, width)| width),
            method: Method::named(name),
            service: Service::answering(descriptor.parent_service().full_name())
                .ok_or("has no service to answer it")?,
            game_id: descriptor.input().get_field_by_name("game_id"),
            route: rows.first().copied(),
            descriptor,
        })
    }

    pub fn streams(&self) -> bool {
        self.method.contract().streams
    }

    pub fn request_limit(&self) -> usize {
        self.route.map_or(DEFAULT_REQUEST_LIMIT, |route| route.request_limit)
    }

    pub fn stores(&self) -> bool {
        self.route.is_some_and(|route| route.stores)
    }

    pub fn class(&self) -> Option<Class> {
        self.route?.class
    }

    pub fn only_reads(&self) -> bool {
        self.method.contract().is_read
    }

    pub fn is_admin(&self) -> bool {
        self.method.contract().is_admin
    }

    pub fn starts_session(&self) -> bool {
        self.route.is_some_and(|route| route.starts_session)
    }
}

fn full_name(route: &Route) -> String {
    format!("{PACKAGE}.{}", route.rpc)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::HARD_CAP;

    fn fault_after(change: impl FnOnce(&mut Vec<Route>)) -> String {
        let mut routes: Vec<_> = ROUTES.iter().map(|route| Route { verb: route.verb.clone(), ..*route }).collect();
        change(&mut routes);
        Api::with_routes(routes.leak()).err().expect("a fault").0
    }

    #[test]
    fn the_table_and_the_contracts_agree() {
        assert_eq!(Api::load().unwrap().routed().count(), ROUTES.len());
        assert!(ROUTES.iter().all(|route| route.request_limit < HARD_CAP));
        let api = Api::load().unwrap();
        assert!(api.routed().all(|(route, rpc)| route.verb != http::Method::GET || rpc.only_reads()));
        assert!(api.routed().all(|(route, rpc)| route.path.starts_with("/v1/admin/") == rpc.is_admin()));
        assert_eq!(api.rpcs().filter(|rpc| rpc.lane_width != USUAL_WIDTH).count(), OTHER_WIDTHS.len());
    }

    #[test]
    fn a_missing_row_a_stray_row_and_a_stray_field_are_each_found() {
        assert!(fault_after(|routes| drop(routes.remove(0))).contains("CreateGuest has 0 rows"));
        assert!(fault_after(|routes| routes[0].path = "/v1/{colour}").contains("no field `colour`"));
        let stray = Route { verb: http::Method::GET, rpc: "GameService/Cheat", ..ROUTES[0] };
        assert!(fault_after(|routes| routes.push(stray)).contains("GameService/Cheat has a row"));
    }
}
