use tonic::Status;

pub enum Failure {
    /// The replica did nothing, so another can take the call.
    NotBegun,
    BrokeOff(Status),
}
