mod appends;
mod bots;
mod previews;
mod rig;
mod watching;
