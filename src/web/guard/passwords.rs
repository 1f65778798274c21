//! Checks passwords against bcrypt hashes, at a bounded cost whatever clients send.
//!
//! A password that has been right once passes at once. All others queue for a single checker,
//! which rests between checks. Client addresses take turns, so a guesser mostly delays itself.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, Weak};

use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bcrypt::HashParts;
use ring::digest::{SHA256, digest};
use tokio::sync::Mutex as Queue;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};

/// The checker rests this many times as long as it worked, and so takes a fifth of a core at most.
const REST: u32 = 4;

/// Names and their bcrypt hashes.
pub type Users = BTreeMap<String, String>;

pub struct Credentials {
    user: String,
    password: Vec<u8>,
}

#[derive(Default)]
pub struct Passwords {
    /// For each user, the fingerprint of the last password that was right.
    proven: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    queue_by_address: Mutex<HashMap<IpAddr, Weak<Queue<()>>>>,
    /// Holds the end of the checker's rest.
    checker: Arc<Queue<Option<Instant>>>,
}

pub fn is_hash(text: &str) -> bool {
    text.parse::<HashParts>().is_ok_and(|hash| (4..=31).contains(&hash.get_cost()))
}

impl Credentials {
    pub fn of(request: &HeaderMap) -> Option<Self> {
        let (scheme, encoded) =
            request.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        let pair = STANDARD.decode(encoded.trim()).ok()?;
        let colon = pair.iter().position(|&byte| byte == b':')?;
        let user = String::from_utf8(pair[..colon].to_vec()).ok()?;
        let password = pair[colon + 1..].to_vec();
        scheme.eq_ignore_ascii_case("basic").then_some(Self { user, password })
    }
}

impl Passwords {
    pub async fn check(&self, from: IpAddr, credentials: Credentials, users: &Users) -> bool {
        let Credentials { user, password } = credentials;
        // An unknown user costs as much as a known one, so that timing gives no name away.
        let is_user = users.contains_key(&user);
        let Some(hash) = users.get(&user).or(users.values().next()).cloned() else { return false };
        // Salted by the hash: a new hash voids it, and timing a comparison tells nothing.
        let fingerprint = digest(&SHA256, &[hash.as_bytes(), &password].concat()).as_ref().to_vec();
        let is_proven = || is_user && self.proven.lock().unwrap().get(&user) == Some(&fingerprint);
        if is_proven() {
            return true;
        }

        let _first_of_address = self.queue_of(from).lock_owned().await;
        let mut checker = Arc::clone(&self.checker).lock_owned().await;
        if is_proven() {
            return true;
        }
        if let Some(end_of_rest) = *checker {
            sleep_until(end_of_rest).await;
        }
        // The thread holds the checker and notes the verdict, even if the client is gone by then.
        let proven = Arc::clone(&self.proven);
        let verdict = spawn_blocking(move || {
            let start = Instant::now();
            let is_right = bcrypt::verify(password, &hash).unwrap_or(false) && is_user;
            *checker = Some(Instant::now() + start.elapsed() * REST);
            if is_right {
                proven.lock().unwrap().insert(user, fingerprint);
            }
            is_right
        });
        verdict.await.unwrap_or(false)
    }

    fn queue_of(&self, address: IpAddr) -> Arc<Queue<()>> {
        let mut queues = self.queue_by_address.lock().unwrap();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(&address).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(address, Arc::downgrade(&queue));
        queue
    }
}
