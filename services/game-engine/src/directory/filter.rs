//! Which games to list, and the query that finds them.
//!
//! The query merges a few ranges of indexes, each of which is in id order and holds little that the filter rejects. So a
//! page costs the same however many other games there are. The ranges only say where to look: `conditions` decides.

use turnhall_domain::game::Phase;
use turnhall_proto::v1;
use turnhall_store::{Sql, Value, sql};

use crate::effects::{ANY_OPPONENT, Category, state_name};
use crate::log::LAST_SEQUENCE;

/// What a game's `study`, `imported` and `rated` can be.
const KINDS: [[bool; 3]; 5] =
    [[false, false, false], [false, false, true], [false, true, false], [true, false, false], [true, true, false]];

/// An empty id or list matches any.
#[derive(Debug, Default)]
pub struct Filter<'a> {
    /// Who is asking. They also see the private games that they are in.
    pub caller: Option<&'a str>,
    /// An admin sees every private game.
    pub is_admin: bool,
    pub player: &'a str,
    pub opponent: &'a str,
    pub tournament: &'a str,
    pub game_type: Option<String>,
    pub phases: Vec<Phase>,
    pub rated: Option<bool>,
    pub study: Option<bool>,
    /// If set, lists this player's bot-only games instead of the games that `player` is in.
    pub bot_owner: &'a str,
    pub callers_turn: bool,
}

/// The entries of an index that agree on every column before the game's id.
struct Range {
    /// The table, named `listed`, and the conditions on all those columns but the last.
    from: Sql,
    last_column: &'static str,
    last_value: Value,
    id_column: &'static str,
}

impl Range {
    fn of_games(from: Sql, last_column: &'static str, last_value: impl Into<Value>) -> Self {
        let from = from.after(&["FROM games AS listed WHERE"]);
        Self { from, last_column, last_value: last_value.into(), id_column: "listed.id" }
    }

    fn of_members(from: Sql, last_column: &'static str, last_value: impl Into<Value>) -> Self {
        let from = from.after(&["FROM game_players AS listed WHERE"]);
        Self { from, last_column, last_value: last_value.into(), id_column: "listed.game_id" }
    }

    /// The ids of its newest games that meet `conditions`.
    ///
    /// The last column is bounded and sorted by, where `=` would mean the same. That leaves only the intended index in
    /// the right order. Otherwise PostgreSQL may walk the primary key, expecting matches to be spread evenly along it.
    fn select(self, conditions: Sql, after: Option<&str>, limit: usize) -> Sql {
        let Self { from, last_column: column, last_value: value, id_column: id } = self;
        let select = sql!("SELECT * FROM (SELECT").then(id).then("AS id").and(from);
        let select = select.then("AND").then(column).then(">=").value(value.clone()).then("AND");
        let select = match after {
            Some(after) => select.then("(").then(column).then(",").then(id).then(") <").list([value, after.into()]),
            None => select.then(column).then("<=").value(value),
        };
        // A subquery rather than a join, so that the planner cannot start from `games`.
        let select = select.then("AND (SELECT 1 FROM games WHERE id =").then(id).and(conditions).then(") IS NOT NULL");
        select.then("ORDER BY").then(column).then("DESC,").then(id).then("DESC LIMIT").value(limit).then(") AS part")
    }
}

impl Filter<'_> {
    /// The query for the ids and sequences of the games, newest first. Returns `None` if no game can match.
    pub fn select(&self, after: Option<&str>, limit: usize) -> Option<Sql> {
        let parts = self.ranges().into_iter().map(|range| range.select(self.conditions(), after, limit));
        let parts = parts.reduce(|parts, part| parts.then("UNION").and(part))?;
        let select = sql!("SELECT id,").then(LAST_SEQUENCE).then("FROM (SELECT id FROM (").and(parts);
        Some(select.then(") AS parts ORDER BY id DESC LIMIT").value(limit).then(") AS games ORDER BY id DESC"))
    }

    /// Applies `callers_turn`, which the query cannot: only a game's log says whose turn it is.
    pub fn passes(&self, game: &v1::Game) -> bool {
        let mut movers = game.movers.iter().filter_map(|&seat| game.seats.get(usize::try_from(seat).ok()?));
        !self.callers_turn || movers.any(|seat| seat.bot.is_empty() && Some(seat.player_id.as_str()) == self.caller)
    }

    /// The filter's conditions on a row of `games`. Each begins with `AND`.
    fn conditions(&self) -> Sql {
        const HAS_MEMBER: &str = "(SELECT 1 FROM game_players WHERE game_id = games.id AND player_id =";
        let mut query = match self.private_reader() {
            _ if self.is_admin || !self.bot_owner.is_empty() => sql!(""),
            None => sql!("AND private = 0"),
            Some(caller) if caller == self.player => sql!(""),
            Some(caller) => sql!("AND (private = 0 OR").then(HAS_MEMBER).value(caller).then(") = 1)"),
        };
        if !self.opponent.is_empty() {
            query = query.then("AND").then(HAS_MEMBER).value(self.opponent).then(") = 1");
        }
        if !self.tournament.is_empty() {
            query = query.then("AND tournament_id =").value(self.tournament);
        }
        if let Some(rated) = self.rated {
            query = query.then("AND rated =").value(rated);
        }
        if let Some(study) = self.study {
            query = query.then("AND study =").value(study);
        }
        if self.hides_idle_imports() {
            query = query.then("AND (imported = 0 OR study = 0 OR state = 'finished')");
        }
        if !self.phases.is_empty() {
            query = query.then("AND state IN").list(self.phases.iter().copied().map(state_name));
        }
        if self.callers_turn {
            query = query.then("AND state = 'active'");
        }
        if let Some(game_type) = &self.game_type {
            query = query.then("AND game_type =").value(game_type);
        }
        query
    }

    /// Index ranges that together hold every game that meets the conditions.
    fn ranges(&self) -> Vec<Range> {
        match (self.player, self.opponent) {
            _ if !self.bot_owner.is_empty() => self.bot_only_ranges(),
            ("", "") if self.tournament.is_empty() => {
                let visible = ["private = 0"].into_iter().chain(self.is_admin.then_some("private = 1"));
                visible.flat_map(|visibility| self.ranges_by_kind(visibility)).collect()
            }
            ("", "") => vec![Range::of_games(sql!("TRUE"), "tournament_id", self.tournament)],
            (player, "") | ("", player) => self.ranges_of(player),
            (player, opponent) if player == opponent => self.ranges_of(player),
            (player, opponent) => ranges_between(player, opponent).into(),
        }
    }

    fn bot_only_ranges(&self) -> Vec<Range> {
        let owned = sql!("bot_owner <> '' AND bot_owner = $1", self.bot_owner);
        let phases = Phase::ALL.into_iter().filter(|&phase| self.allows_phase(phase));
        phases.map(|phase| Range::of_games(owned.clone(), "state", state_name(phase))).collect()
    }

    fn ranges_by_kind(&self, visibility: &'static str) -> Vec<Range> {
        let of_type = match &self.game_type {
            Some(game_type) => sql!(visibility).then("AND game_type =").value(game_type),
            None => sql!(visibility),
        };
        let mut ranges = Vec::new();
        for phase in Phase::ALL.into_iter().filter(|&phase| self.allows_phase(phase)) {
            for [study, imported, rated] in KINDS {
                let is_hidden = study && imported && phase != Phase::Finished && self.hides_idle_imports();
                if self.allows_kind(rated, study) && !is_hidden && !(study && phase == Phase::Waiting) {
                    let kind =
                        sql!("AND state = $1 AND study = $2 AND imported = $3", state_name(phase), study, imported);
                    ranges.push(Range::of_games(of_type.clone().and(kind), "rated", rated));
                }
            }
        }
        ranges
    }

    fn ranges_of(&self, player: &str) -> Vec<Range> {
        let is_own = self.is_admin || self.private_reader() == Some(player);
        let is_wanted = |it: &Category| {
            self.allows_kind(it.rated, it.study)
                && (is_own || !it.private)
                && (!it.finished || self.allows_phase(Phase::Finished))
        };
        if Category::all().all(|category| is_wanted(&category)) {
            return vec![Range::of_members(sql!("TRUE"), "player_id", player)];
        }
        let codes = Category::all().filter(is_wanted).map(Category::code).chain([Category::NONE]);
        let by_category = codes.map(|code| Range::of_members(sql!("player_id = $1", player), "category", code));
        let shared = self.private_reader().filter(|_| !is_own).map(|caller| ranges_between(player, caller));
        by_category.chain(shared.into_iter().flatten()).collect()
    }

    /// Whose private games the list shows.
    fn private_reader(&self) -> Option<&str> {
        self.caller.filter(|_| !self.player.is_empty())
    }

    /// Public lists leave out unfinished one-person imports, since nobody is playing them.
    fn hides_idle_imports(&self) -> bool {
        !self.is_admin && self.player.is_empty() && self.bot_owner.is_empty() && self.study.is_none()
    }

    fn allows_phase(&self, phase: Phase) -> bool {
        (self.phases.is_empty() || self.phases.contains(&phase)) && (!self.callers_turn || phase == Phase::Active)
    }

    fn allows_kind(&self, rated: bool, study: bool) -> bool {
        self.rated.is_none_or(|wanted| wanted == rated) && self.study.is_none_or(|wanted| wanted == study)
    }
}

fn ranges_between(player: &str, other: &str) -> [Range; 2] {
    [other, ANY_OPPONENT].map(|opponent| Range::of_members(sql!("player_id = $1", player), "opponent_id", opponent))
}
