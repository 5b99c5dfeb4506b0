/// A move that the referee accepted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayedMove {
    /// The canonical spelling, whichever one was sent.
    pub text: String,
    /// What the move did.
    pub details: MoveDetails,
}

/// What a client needs to show a move without knowing the rules. Whatever does not apply is empty.
///
/// A later release may add fields, so start from [`Default::default`] and set those that apply.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MoveDetails {
    /// The move as people write it: SAN with `+` or `#` in chess, the cell on a grid.
    pub notation: String,
    /// The piece that moved, such as `knight`.
    pub piece: String,
    /// The piece that was taken.
    pub captured: String,
    /// Whether the move gives check.
    pub check: bool,
    /// The cells of the line that the move completed, from one end to the other.
    pub winning_line: Vec<String>,
}
