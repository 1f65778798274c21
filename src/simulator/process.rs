//! A simulated daemon's directory in `/proc`.

use super::listing::{Listing, files};
use crate::collectors::memlock::Limit;

pub fn slurmd(memlock: Limit) -> Listing {
    let resources = [
        "cpu time",
        "file size",
        "data size",
        "stack size",
        "core file size",
        "resident set",
        "processes",
        "open files",
        "address space",
        "file locks",
        "pending signals",
        "msgqueue size",
        "nice priority",
        "realtime priority",
        "realtime timeout",
    ];
    let soft = match memlock {
        Limit::Bytes(bytes) => bytes.to_string(),
        Limit::Unlimited => "unlimited".to_owned(),
    };
    let others = resources.map(|name| {
        format!(
            "Max {name} unlimited unlimited {}\n",
            if name.ends_with("priority") { "" } else { "units" }
        )
    });
    let limits = format!(
        "Limit Soft Limit Hard Limit Units\n{}Max locked memory {soft} unlimited bytes",
        others.concat()
    );
    files([("comm", "slurmd"), ("status", "Uid:\t0\t0\t0\t0"), ("limits", &limits)])
}
