//! Turnhall's accounts service: players, sessions and ratings
