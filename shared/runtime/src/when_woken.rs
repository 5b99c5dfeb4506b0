//! A task polls all its futures whenever any of them wakes it. That is costly for a future that takes a lock which
//! every connection shares, such as the wait for shutdown.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};

/// Polls the inner future only after that future's own waker has fired.
pub struct WhenWoken<F> {
    future: Pin<Box<F>>,
    relay: Option<Arc<Relay>>,
}

struct Relay {
    is_woken: AtomicBool,
    task: Waker,
}

impl<F: Future> WhenWoken<F> {
    pub fn new(future: F) -> Self {
        Self { future: Box::pin(future), relay: None }
    }
}

impl<F: Future> Future for WhenWoken<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<F::Output> {
        let relay = match self.relay.as_ref().filter(|relay| relay.task.will_wake(context.waker())) {
            Some(relay) if !relay.is_woken.load(SeqCst) => return Poll::Pending,
            Some(relay) => relay.clone(),
            None => Arc::new(Relay { is_woken: AtomicBool::new(true), task: context.waker().clone() }),
        };
        relay.is_woken.store(false, SeqCst);
        self.relay = Some(relay.clone());
        self.future.as_mut().poll(&mut Context::from_waker(&relay.into()))
    }
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, SeqCst);
        self.task.wake_by_ref();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use futures_util::{FutureExt, poll};

    use super::*;

    #[tokio::test]
    async fn it_is_polled_at_first_for_a_new_task_and_when_it_is_woken() {
        let (polls, (sender, mut receiver)) = (Arc::new(AtomicUsize::new(0)), tokio::sync::oneshot::channel());
        let counted = polls.clone();
        let mut future = WhenWoken::new(std::future::poll_fn(move |context| {
            counted.fetch_add(1, SeqCst);
            receiver.poll_unpin(context)
        }));
        let first_task = tokio::spawn(async move {
            for _ in 0..3 {
                assert!(poll!(&mut future).is_pending());
            }
            Some(future)
        });
        let mut future = first_task.await.unwrap().unwrap();
        assert_eq!(polls.load(SeqCst), 1);
        assert!(poll!(&mut future).is_pending());
        tokio::spawn(async { sender.send(7) });
        assert_eq!((future.await, polls.load(SeqCst)), (Ok(7), 3));
    }
}
