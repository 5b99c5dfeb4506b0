//! A self-hosted backend for turn-based board games
