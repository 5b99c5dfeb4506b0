mod draws;
mod hints;
mod rig;
mod schedule;
mod worker;
