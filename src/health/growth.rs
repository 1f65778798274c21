//! How much a counter has been seen to grow lately. Times are seconds on the wall clock.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::model::growth;

/// Growth within this time is kept as one step.
const RESOLUTION: f64 = 30.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Growth {
    count: Option<u64>,
    /// When it was first and last read.
    watched: Option<(f64, f64)>,
    /// In seconds.
    window: f64,
    steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Step {
    from: f64,
    to: f64,
    amount: f64,
}

impl Growth {
    /// Takes a reading, to be judged as `kind`. Tells whether it has grown.
    pub fn observe(&mut self, kind: Kind, now: f64, count: Option<u64>) -> bool {
        let before = self.count;
        self.count = count.or(before);
        let grown = count.map(|count| before.map_or(0, |before| growth(before, count)));
        self.add(kind, now, grown.map(|grown| grown as f64))
    }

    /// The same for the growth since the last reading. With `None`, only time has passed.
    pub fn add(&mut self, kind: Kind, now: f64, grown: Option<f64>) -> bool {
        self.window = kind.row().window.as_secs_f64();
        self.steps.retain(|step| (now - step.to).abs() < self.window);
        let Some(amount) = grown else { return false };
        let (first, last) = self.watched.unwrap_or((now, now));
        self.watched = Some((first.min(now), now));
        match self.steps.last_mut() {
            _ if amount == 0.0 => return false,
            Some(step) if (0.0..RESOLUTION).contains(&(now - step.from)) => {
                (step.to, step.amount) = (now, step.amount + amount);
            }
            _ => self.steps.push(Step { from: last.min(now), to: now, amount }),
        }
        true
    }

    /// The next count does not continue the last one.
    pub fn interrupt(&mut self) {
        self.count = None;
    }

    pub fn last_read(&self) -> Option<f64> {
        Some(self.watched?.1)
    }

    /// Within the window. What grew in a longer gap between readings may be older, and is left out.
    pub fn increase(&self) -> f64 {
        let recent = self.steps.iter().filter(|step| step.to - step.from <= self.window);
        recent.fold(0.0, |sum, step| sum + step.amount)
    }

    /// For each second of the window, or of the part of it that was watched.
    pub fn rate(&self) -> Option<f64> {
        let (first, last) = self.watched?;
        let start = first.max(last - self.window);
        let inside = |step: &Step| match step.from < start {
            true => step.amount * (step.to - start).max(0.0) / (step.to - step.from).max(1e-9),
            false => step.amount,
        };
        (last - start >= 0.5).then(|| self.steps.iter().map(inside).sum::<f64>() / (last - start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(readings: impl IntoIterator<Item = (u32, Option<u64>)>, kind: Kind) -> Growth {
        let mut growth = Growth::default();
        readings.into_iter().for_each(|(time, count)| _ = growth.observe(kind, time.into(), count));
        growth
    }

    #[test]
    fn only_growth_that_was_seen_within_the_window_counts() {
        let increase = |readings: &[_]| after(readings.to_vec(), Kind::LinkErrors).increase();
        assert_eq!(increase(&[(0, Some(50))]), 0.0);
        assert_eq!(increase(&[(0, Some(50)), (5, None), (60, Some(53)), (120, Some(2))]), 5.0);
        assert_eq!(increase(&[(0, Some(50)), (60, Some(53)), (960, None)]), 0.0);
        assert_eq!(increase(&[(0, Some(50)), (5000, Some(53))]), 0.0);
        assert_eq!(increase(&[(500, Some(50)), (505, Some(53)), (400, Some(54))]), 4.0);
    }

    #[test]
    fn a_steady_rate_is_exact_at_any_pace_and_age() {
        for (pace, end) in [(1, 1), (5, 45), (7, 7000), (60, 600), (900, 1800)] {
            let readings = (0..=end).step_by(pace).map(|time| (time, Some(u64::from(time) * 8)));
            let growth = after(readings, Kind::ReplaysHigh);
            assert!((growth.rate().unwrap() - 8.0).abs() < 1e-6 && growth.steps.len() < 15);
        }
        assert_eq!(after([(0, Some(9))], Kind::ReplaysHigh).rate(), None);
    }
}
