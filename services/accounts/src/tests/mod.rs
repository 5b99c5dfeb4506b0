mod guesses;
mod leaderboard;
mod notifications;
mod ratings;
mod removal;
mod rig;
mod sessions;
