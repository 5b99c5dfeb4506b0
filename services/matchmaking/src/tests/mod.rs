mod index;
mod parties;
mod rig;
mod rounds;
mod scenarios;
mod tickets;
