//! Turnhall's matchmaking service: tickets and pools
