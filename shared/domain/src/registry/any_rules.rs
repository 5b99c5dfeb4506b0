use crate::game_type::GameType;
use crate::rules::{GeneralRules, Nonconformance, Rules, conformance};

/// Either [`Rules`] or [`GeneralRules`]. Implement one of those, and never this.
pub trait AnyRules<Kind> {
    #[doc(hidden)]
    fn into_game_type(self) -> GameType;

    #[doc(hidden)]
    fn check_play(&self) -> Result<(), Nonconformance>;
}

/// These two keep the implementations apart. The compiler infers them.
pub enum Simple {}
pub enum General {}

impl<R: Rules> AnyRules<Simple> for R {
    fn into_game_type(self) -> GameType {
        GameType::simple(self)
    }

    fn check_play(&self) -> Result<(), Nonconformance> {
        conformance::simple::check_play(self)
    }
}

impl<R: GeneralRules> AnyRules<General> for R {
    fn into_game_type(self) -> GameType {
        GameType::general(self)
    }

    fn check_play(&self) -> Result<(), Nonconformance> {
        conformance::general::check_play(self)
    }
}
