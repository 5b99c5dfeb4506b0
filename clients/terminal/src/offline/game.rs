//! A game in memory, with the steps that can be undone and redone.

use turnhall_domain::decide::score_forfeit;
use turnhall_domain::game_type::Position;
use turnhall_domain::record::{Entry, MOST_MOVES, Record};
use turnhall_domain::rules::{Outcome, PlayedMove};

use crate::board::Board;
use crate::error::{Result, refused};
use crate::screen::Screen;

pub struct Game {
    /// The start, the names and the tags. The steps hold the rest.
    pub header: Record,
    steps: Vec<Step>,
    /// How many of the steps stand. The others are the redo line.
    made: usize,
}

struct Step {
    /// `None` for an ending off the board, such as a resignation.
    entry: Option<Entry>,
    /// Who took the step. A file's result is nobody's.
    seat: Option<usize>,
    position: Position,
    last_move: Option<PlayedMove>,
    outcome: Option<Outcome>,
}

impl Game {
    pub fn resume(mut record: Record) -> Result<Self> {
        let (entries, result) = (std::mem::take(&mut record.entries), record.result.take());
        let mut game = Self { header: record, steps: Vec::new(), made: 0 };
        for entry in entries {
            match entry {
                Entry::Move { text, clock } => drop(game.push_move(&text, clock)?),
                Entry::Withdrawal { seat } => game.withdraw(seat),
            }
        }
        if let Some(result) = result.filter(|result| game.outcome().as_ref() != Some(result)) {
            game.end(None, result);
        }
        Ok(game)
    }

    pub fn position(&self) -> &Position {
        self.last_step().map_or(&self.header.start, |step| &step.position)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.last_step().map_or_else(|| self.header.start.outcome(), |step| step.outcome.clone())
    }

    pub fn last_move(&self) -> Option<&PlayedMove> {
        self.last_step()?.last_move.as_ref()
    }

    pub fn draw(&self, screen: &mut Screen, is_flipped: bool) -> std::io::Result<()> {
        screen.board(&Board {
            game_type: self.position().game_type().name(),
            position: &self.position().text(),
            last_move: self.last_move().map_or("", |played| &played.text),
            winning_line: self.last_move().map_or(&[], |played| &played.details.winning_line),
            is_flipped,
        })
    }

    pub fn record(&self) -> Record {
        let entries = self.steps[..self.made].iter().filter_map(|step| step.entry.clone()).collect();
        Record { entries, result: self.outcome(), ..self.header.clone() }
    }

    pub fn play(&mut self, text: &str) -> Result<PlayedMove> {
        let played = self.push_move(text, None)?;
        // Bots could play some plugged-in games for ever, and a longer game could not be loaded again.
        if self.made >= MOST_MOVES && self.outcome().is_none() {
            self.end(None, Outcome::draw(self.seats(), "move-limit"));
        }
        Ok(played)
    }

    /// Scored as the server scores it.
    pub fn resign(&mut self, seat: usize) {
        let has_left = |other: usize| {
            let withdrew = |step: &Step| matches!(step.entry, Some(Entry::Withdrawal { seat }) if seat == other);
            self.steps[..self.made].iter().any(withdrew) || self.header.start.has_withdrawn(other)
        };
        let playing: Vec<usize> = (0..self.seats()).filter(|&other| !has_left(other)).collect();
        match score_forfeit(self.position(), &playing, seat, "resignation") {
            Some(outcome) => self.end(Some(seat), outcome),
            None => self.withdraw(seat),
        }
    }

    /// Claims a draw in this position, or in the one after a move. A refused claim makes no move.
    pub fn claim_draw(&mut self, with_move: Option<&str>) -> Result {
        let mut position = self.position().clone();
        let seat = position.turn();
        with_move.map(|text| position.play(text)).transpose().map_err(refused)?;
        let reason = position.claimable_draw().ok_or_else(|| refused("there is no draw to claim here"))?;
        with_move.map(|text| self.push_move(text, None)).transpose()?;
        self.end(Some(seat), Outcome::draw(self.seats(), reason));
        Ok(())
    }

    /// Takes back the last step of a person, and the bots' steps since.
    pub fn undo(&mut self, is_person: impl Fn(usize) -> bool) -> Result {
        let last = self.steps[..self.made].iter().rposition(|step| step.seat.is_none_or(&is_person));
        self.made = last.ok_or_else(|| refused("there is nothing to undo"))?;
        Ok(())
    }

    /// Restores what one undo took back.
    pub fn redo(&mut self, is_person: impl Fn(usize) -> bool) -> Result {
        let replies = self.steps.get(self.made + 1..).ok_or_else(|| refused("there is nothing to redo"))?;
        self.made += 1 + replies.iter().take_while(|step| !step.seat.is_none_or(&is_person)).count();
        Ok(())
    }

    fn seats(&self) -> usize {
        self.header.start.game_type().sides().len()
    }

    fn last_step(&self) -> Option<&Step> {
        self.steps[..self.made].last()
    }

    fn push_move(&mut self, text: &str, clock: Option<std::time::Duration>) -> Result<PlayedMove> {
        let mut position = self.position().clone();
        let seat = Some(position.turn());
        let played = position.play(text).map_err(refused)?;
        let (entry, outcome) = (Some(Entry::Move { text: played.text.clone(), clock }), position.outcome());
        self.push(Step { entry, seat, position, last_move: Some(played.clone()), outcome });
        Ok(played)
    }

    fn withdraw(&mut self, seat: usize) {
        let (mut position, last_move) = (self.position().clone(), self.last_move().cloned());
        position.withdraw(seat);
        let (entry, outcome) = (Some(Entry::Withdrawal { seat }), position.outcome());
        self.push(Step { entry, seat: Some(seat), position, last_move, outcome });
    }

    fn end(&mut self, seat: Option<usize>, outcome: Outcome) {
        let (position, last_move) = (self.position().clone(), self.last_move().cloned());
        self.push(Step { entry: None, seat, position, last_move, outcome: Some(outcome) });
    }

    fn push(&mut self, step: Step) {
        self.steps.truncate(self.made);
        self.steps.push(step);
        self.made += 1;
    }
}
