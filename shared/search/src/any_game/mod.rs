//! Any registered game, from its rules alone: the search sees how games end and nothing else.

use turnhall_domain::rules::{Outcome, Position};

use crate::node::Node;

pub(crate) fn choose(position: &Position, task: crate::Task) -> Option<crate::Answer> {
    crate::alpha_beta::choose(position, task)
}

impl Node for Position {
    type Move = String;

    fn players(&self) -> usize {
        self.game_type().sides().len()
    }

    fn turn(&self) -> usize {
        Position::turn(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        Position::outcome(self)
    }

    fn moves(&self) -> Vec<String> {
        self.legal_moves()
    }

    fn after(&self, mv: &String) -> Self {
        let mut next = self.clone();
        let played = next.play(mv);
        debug_assert!(played.is_ok(), "{self:?} refuses its own legal move {mv}");
        next
    }

    fn evaluate(&self, _seat: usize) -> i32 {
        0
    }

    fn format_move(&self, mv: &String) -> String {
        mv.clone()
    }
}
