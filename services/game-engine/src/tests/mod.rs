mod appends;
mod bots;
mod chat;
mod deadlines;
mod presence;
mod previews;
mod rig;
mod watching;
