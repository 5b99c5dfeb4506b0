//! Offers calls to the gateways: as fast as they are answered, or at a fixed rate whatever becomes of them.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, interval, timeout_at};

use super::calls::{ACCOUNT, Mix};
use super::guest;
use super::lines::{Answer, Line, Transport};

const CONNECTIONS: usize = 64;
/// So many calls in a row go on one connection, which spares the generator a system call for each.
const RUN: usize = 8;
const TICK: Duration = Duration::from_millis(2);
/// Longer than the server lets any call take.
const PATIENCE: Duration = Duration::from_secs(15);

pub struct Generator {
    lines: Vec<UnboundedSender<usize>>,
    answers: UnboundedReceiver<(usize, Answer)>,
    sent: Arc<AtomicUsize>,
    calls: Vec<Record>,
    open: usize,
}

#[derive(Clone)]
pub struct Record {
    /// When the call was to be sent. Latency counts from here, so a generator that falls behind hides nothing.
    pub due: Instant,
    pub took: Duration,
    pub answer: Option<Answer>,
}

impl Generator {
    pub async fn connect(gateways: &[SocketAddr], mix: Mix, transport: Transport) -> Self {
        guest(gateways[0]).await.unwrap().register(ACCOUNT.0, ACCOUNT.1, None).await.unwrap();
        let ((answer, answers), sent, mut lines) = (unbounded_channel(), Arc::<AtomicUsize>::default(), Vec::new());
        for &gateway in gateways.iter().cycle().take(CONNECTIONS) {
            let (player, (line, numbers)) = (guest(gateway).await.unwrap(), unbounded_channel());
            let (token, calls) = (player.session().unwrap().access_token, mix.calls(&player).await);
            Line { token, calls, numbers, answers: answer.clone(), sent: sent.clone() }.open(transport, gateway).await;
            lines.push(line);
        }
        Self { lines, answers, sent, calls: Vec::new(), open: 0 }
    }

    /// Keeps `open` calls under way for `time`. Returns the calls served in a second, counted up to the last answer.
    pub async fn capacity(&mut self, open: usize, time: Duration) -> f64 {
        let (first, start) = (self.calls.len(), Instant::now());
        while start.elapsed() < time {
            while self.open < open {
                self.send(Instant::now());
            }
            self.receive(start + time).await;
        }
        let calls = self.settle(first).await;
        calls.iter().filter(|call| call.answer == Some(Answer::Served)).count() as f64 / start.elapsed().as_secs_f64()
    }

    /// Offers `rate` calls a second for `time`. Returns the rate at which they really left, and what became of each.
    pub async fn flood(&mut self, rate: f64, time: Duration) -> (f64, Vec<Record>) {
        let (first, sent_before, start, mut ticks) =
            (self.calls.len(), self.sent.load(Relaxed), Instant::now(), interval(TICK));
        while start.elapsed() < time {
            tokio::select! {
                biased;
                _ = ticks.tick() => {
                    for number in self.calls.len() - first..(start.elapsed().as_secs_f64() * rate) as usize {
                        self.send(start + Duration::from_secs_f64(number as f64 / rate));
                    }
                }
                Some((number, answer)) = self.answers.recv() => self.note(number, answer),
            }
        }
        let offered = (self.sent.load(Relaxed) - sent_before) as f64 / start.elapsed().as_secs_f64();
        (offered, self.settle(first).await)
    }

    /// Sends calls all at once, and returns whether every one was served.
    pub async fn burst(&mut self, calls: usize) -> bool {
        let first = self.calls.len();
        (0..calls).for_each(|_| self.send(Instant::now()));
        self.settle(first).await.iter().all(|call| call.answer == Some(Answer::Served))
    }

    fn send(&mut self, due: Instant) {
        // A line that has broken leaves its calls unanswered.
        let _ = self.lines[self.calls.len() / RUN % CONNECTIONS].send(self.calls.len());
        self.calls.push(Record { due, took: PATIENCE, answer: None });
        self.open += 1;
    }

    async fn receive(&mut self, deadline: Instant) -> Option<()> {
        let (number, answer) = timeout_at(deadline, self.answers.recv()).await.ok()??;
        self.note(number, answer);
        Some(())
    }

    fn note(&mut self, number: usize, answer: Answer) {
        let call = &mut self.calls[number];
        (call.took, call.answer) = (call.due.elapsed(), Some(answer));
        self.open -= 1;
    }

    async fn settle(&mut self, first: usize) -> Vec<Record> {
        let deadline = Instant::now() + PATIENCE;
        while self.open > 0 && self.receive(deadline).await.is_some() {}
        self.calls[first..].to_vec()
    }
}
