use super::MoveView;

/// A move that the referee accepted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayedMove {
    /// The canonical spelling, whichever one was sent.
    pub text: String,
    /// What the move did.
    pub details: MoveDetails,
    /// For each seat and then a spectator. Absent if all see the move.
    pub(crate) views: Option<Box<[MoveView]>>,
}

// For Turnhall's own crates.
#[doc(hidden)]
impl PlayedMove {
    /// A general game's move, with a view for each seat and then a spectator.
    pub(crate) fn general(text: String, views: Box<[MoveView]>) -> Self {
        let details = MoveDetails::plain(&text);
        Self { details, text, views: views.iter().any(|view| *view != MoveView::Shown).then_some(views) }
    }

    /// The most that any of `seats` sees of the move. With no seats, what a spectator sees.
    pub fn view(&self, seats: impl Iterator<Item = usize>) -> &MoveView {
        MoveView::most(self.views.as_deref(), seats)
    }

    /// The move's text in that [view](Self::view).
    pub fn text_for(&self, seats: impl Iterator<Item = usize>) -> &str {
        self.view(seats).text(&self.text)
    }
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

impl MoveDetails {
    /// Those of a move that has nothing to show but its text.
    pub(crate) fn plain(text: &str) -> Self {
        Self { notation: text.to_owned(), ..Self::default() }
    }
}
