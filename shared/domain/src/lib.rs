//! Turnhall's game rules, game state machine and ratings
