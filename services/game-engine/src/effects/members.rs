//! The rows of `game_players`, from which a player's games are listed.

use std::collections::BTreeSet;

use turnhall_domain::game::{EventKind, Game, Step, access};

/// Stands for an opponent who is not known, or for several.
pub const ANY_OPPONENT: &str = "*";

/// The facts by which a player's games are indexed. They never change, except that a study board may yet finish.
#[derive(Clone, Copy)]
pub struct Category {
    pub private: bool,
    pub rated: bool,
    pub study: bool,
    pub finished: bool,
}

impl Category {
    /// The code of a game that has no category yet. A player has few such games, and every list looks through them.
    pub const NONE: i64 = 0;

    pub fn all() -> impl Iterator<Item = Self> {
        let kinds = [(false, false, true), (true, false, true), (false, true, true), (false, true, false)];
        kinds
            .into_iter()
            .flat_map(|(rated, study, finished)| [false, true].map(|private| Self { private, rated, study, finished }))
    }

    /// As the `category` column has it.
    pub fn code(self) -> i64 {
        let [private, rated, study, finished] = [self.private, self.rated, self.study, self.finished].map(i64::from);
        1 + 2 * private + 4 * rated + 8 * study + 16 * finished
    }

    /// A game gets its category once nobody can join or leave it.
    fn of(game: &Game) -> Option<Self> {
        let setup = game.setup();
        let (study, finished) = (setup.is_study(), game.ending().is_some());
        (study || finished).then_some(Self {
            private: setup.invite_code.is_some(),
            rated: setup.rated,
            study,
            finished,
        })
    }
}

pub struct Member {
    pub id: String,
    pub category: i64,
    pub opponent_id: String,
}

/// The rows to write, and the players whose rows to delete.
pub(super) fn changes(before: Option<&Game>, Step { event, game }: &Step) -> (Vec<Member>, Vec<String>) {
    let moves_seats = matches!(event.kind, EventKind::Created(_) | EventKind::Joined { .. } | EventKind::Left { .. });
    if !moves_seats && event.result.is_none() {
        return Default::default();
    }
    let (ids, category) = (listed_players(game), Category::of(game));
    let member = |&id: &&str| {
        let mut others = ids.iter().copied().filter(|&other| other != id);
        let opponent_id = match (category, others.next(), others.next()) {
            (Some(_), only, None) => only.unwrap_or_default(),
            _ => ANY_OPPONENT,
        };
        let category = category.map_or(Category::NONE, Category::code);
        Member { id: id.to_owned(), category, opponent_id: opponent_id.to_owned() }
    };
    let earlier = before.map(listed_players).unwrap_or_default();
    (ids.iter().map(member).collect(), earlier.difference(&ids).map(|&id| id.to_owned()).collect())
}

/// The seated players and, until the game ends, the invited ones.
fn listed_players(game: &Game) -> BTreeSet<&str> {
    let is_listed = |member: &&str| {
        game.seats().has_player(member) || game.ending().is_none() && !access::is_hidden_from(game, member)
    };
    game.seats().members().filter(is_listed).collect()
}
