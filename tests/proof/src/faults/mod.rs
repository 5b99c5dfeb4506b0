//! Breaks a [`Rig`] under a workload, and mends it.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

pub mod campaign;
mod clocks;
mod greedy;
mod kind;
mod network;
mod processes;
mod run;
mod schedule;
mod stores;

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use kind::Kind;
use schedule::Planned;

use crate::rig::Rig;
use turnhall_proof::history::{self, Fault, Time};
use turnhall_proof::workload::{Progress, Workload};

/// One fault while it is in force. Each way of causing one returns once it has been mended.
struct Injection {
    rig: Arc<Rig>,
    workload: Arc<Workload>,
    length: Duration,
    dice: Rng,
    /// What was hit.
    detail: String,
    /// For how long it surely kept everyone from playing, if it is an outage.
    outage: Option<(Time, Time)>,
}

impl Injection {
    /// Returns the fault as it went into the history.
    async fn make(rig: Arc<Rig>, workload: Arc<Workload>, planned: Planned) -> Fault {
        let Planned { kind, after, length, dice } = planned;
        tokio::time::sleep(after).await;
        let began = history::now();
        let mut this = Self { rig, workload, length, dice, detail: String::new(), outage: None };
        match kind {
            Kind::Kill(role) => this.kill(role).await,
            Kind::Pause(role) => this.pause(role).await,
            Kind::RollingRestart(role) => this.restart_in_turn(role).await,
            Kind::WrongClock(role) => this.set_clock_wrong(role).await,
            Kind::Network(link, trouble) => this.disturb(link, trouble).await,
            Kind::Redis(fault) => this.break_redis(fault).await,
            Kind::Postgres(fault) => this.break_postgres(fault).await,
            Kind::ShortStops(role) => this.stop_briefly(role).await,
            Kind::ClockJump => this.jump_clock().await,
            Kind::TableLock => this.lock_table().await,
            Kind::GreedyClient => this.be_greedy().await,
            Kind::FullDisk => this.fill_disk().await,
            Kind::Outage(cause) => this.cause_outage(cause).await,
        }
        let (from, until) = this.outage.unwrap_or((began, history::now()));
        let what = if this.detail.is_empty() { kind.to_string() } else { format!("{kind} ({})", this.detail) };
        let (full_outage, on_players_side) = (this.outage.is_some(), kind.is_on_players_side());
        let fault = Fault { what, from, until, full_outage, on_players_side, is_stall: kind.is_stall() };
        this.workload.recorder().note(fault.clone());
        fault
    }

    async fn last(&self) {
        tokio::time::sleep(self.length).await;
    }

    /// Like [`Self::last`], once nobody can play.
    async fn last_as_outage(&mut self) {
        let from = history::now();
        self.last().await;
        self.outage = Some((from, history::now()));
    }
}

/// Whether the workload comes to meet a condition within `limit`.
async fn reaches(workload: &Workload, limit: Duration, condition: impl Fn(Progress) -> bool) -> bool {
    let watching = async {
        while !condition(workload.progress()) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(limit, watching).await.is_ok()
}
