//! Turnhall's game engine: the referee and the keeper of every game's log
