//! Holds what the collectors in [`facts`](crate::facts) have read, each value under its own type.

use std::any::Any;
use std::sync::Arc;

pub type AnyFact = Arc<dyn Any + Send + Sync>;

#[derive(Debug, Clone, Default)]
pub struct Facts(pub Vec<AnyFact>);

impl Facts {
    /// `None` if its collector is off, has failed or has found nothing to read.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|fact| fact.downcast_ref())
    }
}

/// A value that is read again unchanged keeps its place in memory.
impl PartialEq for Facts {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| Arc::ptr_eq(a, b))
    }
}
