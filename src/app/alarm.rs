//! A timer that wakes the process once. Tokio's own wakes it three times for a sleep of seconds,
//! as the sleep moves down the levels of its wheel.

use std::io::{self, ErrorKind};

use rustix::time::{
    Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create,
    timerfd_settime,
};
use tokio::net::unix::pipe::Receiver;
use tokio::time::Instant;

/// A timerfd turns readable as a pipe does, and Tokio's wrapper for any other file is `unsafe`.
pub struct Alarm(Receiver);

impl Alarm {
    pub fn new() -> io::Result<Self> {
        let timer = timerfd_create(
            TimerfdClockId::Monotonic,
            TimerfdFlags::CLOEXEC | TimerfdFlags::NONBLOCK,
        )?;
        Receiver::from_owned_fd_unchecked(timer).map(Self)
    }

    /// For one sleeper at a time.
    pub async fn sleep_until(&self, deadline: Instant) {
        // A ring that is left over from an abandoned sleep only makes for another round.
        while let time_left = deadline - Instant::now()
            && !time_left.is_zero()
        {
            let it_value = Timespec::try_from(time_left).expect("no sleep lasts 2^63 s");
            let once = Itimerspec { it_value, it_interval: Timespec::default() };
            timerfd_settime(&self.0, TimerfdTimerFlags::empty(), &once).expect("this is a timer");
            self.0.readable().await.expect("the runtime outlives its tasks");
            // Setting the timer again will empty it, so Tokio need only forget that it rang.
            self.0.try_io(|| Err::<(), _>(ErrorKind::WouldBlock.into())).ok();
        }
    }
}
