//! The names that Slurm gives to cgroups and processes.

const SLUID_DIGITS: usize = 13;

/// From `job_1234`.
pub fn job_id(cgroup: &str) -> Option<u32> {
    cgroup.strip_prefix("job_")?.parse().ok()
}

/// Since 26.05 a job's cgroup has this name instead, as in `s5K1KKYAYG5D00`.
pub fn is_sluid(cgroup: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_digit() || byte.is_ascii_uppercase();
    let digits = cgroup.strip_prefix('s').unwrap_or_default();
    digits.len() == SLUID_DIGITS && digits.bytes().all(is_digit)
}

/// From `slurmstepd: [1234.batch]`.
pub fn job_id_in_title(command_line: &str) -> Option<u32> {
    command_line.strip_prefix("slurmstepd: [")?.split_once('.')?.0.parse().ok()
}
