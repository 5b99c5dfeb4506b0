mod index;
mod rig;
mod rounds;
mod scenarios;
mod tickets;
