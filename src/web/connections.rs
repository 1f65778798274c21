//! Limits how many connections are open, and for how long.
//!
//! A plain cap would let idle clients lock Prometheus out. So when we are full, the connection
//! that has kept us waiting longest makes room for the new one.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::Poll;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until, timeout};

const MOST_CONNECTIONS: usize = 256;
const FIRST_REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// To take a response and send the next request. It outlasts the usual scrape intervals.
const NEXT_REQUEST_TIMEOUT: Duration = Duration::from_secs(150);
/// Even when we are full, a client has this long to send its request or take its response.
const GRACE: Duration = Duration::from_millis(250);
/// After this, a client that never pauses loses its place too.
const TURN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Connections {
    open: Mutex<Vec<Weak<Connection>>>,
    closed: Arc<Notify>,
}

pub struct Connection {
    opened: Instant,
    /// `None` while we are working on a request.
    wait: Mutex<Option<Wait>>,
    evicted: Notify,
    closed: Arc<Notify>,
}

/// A time in which the next step is the client's, or its password has yet to prove right.
#[derive(Clone, Copy)]
struct Wait {
    since: Instant,
    allowed: Duration,
}

impl Connections {
    /// Waits until there is room for one more.
    pub async fn admit(&self) -> Arc<Connection> {
        loop {
            if let Some(connection) = self.try_admit() {
                return connection;
            }
            timeout(GRACE / 5, self.closed.notified()).await.ok();
        }
    }

    fn try_admit(&self) -> Option<Arc<Connection>> {
        let mut open = self.open.lock().unwrap();
        open.retain(|connection| connection.strong_count() > 0);
        if open.len() >= MOST_CONNECTIONS {
            let waiting =
                open.iter().filter_map(Weak::upgrade).filter_map(|it| Some((it.wait()?.since, it)));
            let has_had_its_turn = |(since, it): &(Instant, Arc<Connection>)| {
                since.elapsed() > GRACE || it.opened.elapsed() > TURN
            };
            let (_, longest) = waiting.filter(has_had_its_turn).min_by_key(|(since, _)| *since)?;
            longest.evicted.notify_one();
            return None;
        }
        let connection = Arc::new(Connection {
            opened: Instant::now(),
            wait: Mutex::new(Some(Wait { since: Instant::now(), allowed: FIRST_REQUEST_TIMEOUT })),
            evicted: Notify::new(),
            closed: Arc::clone(&self.closed),
        });
        open.push(Arc::downgrade(&connection));
        Some(connection)
    }
}

impl Connection {
    /// While `work` runs, the connection has no deadline and is not evicted.
    pub async fn answering<T>(&self, work: impl Future<Output = T>) -> T {
        *self.wait.lock().unwrap() = None;
        let response = work.await;
        self.start_waiting();
        response
    }

    /// Gives a new deadline, until which the connection may be evicted.
    pub fn start_waiting(&self) {
        *self.wait.lock().unwrap() =
            Some(Wait { since: Instant::now(), allowed: NEXT_REQUEST_TIMEOUT });
    }

    /// Runs `traffic` until it ends, the client has kept us waiting too long, or its place is needed.
    pub async fn supervise(&self, traffic: impl Future) {
        let (mut timer, mut timer_is_for) = (pin!(None), None);
        // `traffic` moves the deadline, and both are polled together, so this sees every move.
        let overdue = poll_fn(|context| {
            let deadline = self.wait().map(|wait| wait.since + wait.allowed);
            if std::mem::replace(&mut timer_is_for, deadline) != deadline {
                timer.set(deadline.map(sleep_until));
            }
            timer.as_mut().as_pin_mut().map_or(Poll::Pending, |timer| timer.poll(context))
        });
        tokio::select! {
            biased;
            _ = traffic => {}
            () = overdue => {}
            () = self.evicted.notified() => {}
        }
    }

    fn wait(&self) -> Option<Wait> {
        *self.wait.lock().unwrap()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.closed.notify_one();
    }
}
