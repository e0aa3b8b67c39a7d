//! The child's side: one job, within the limits of time and memory.

use std::io::{self, Read, Write};
use std::process::exit;
use std::time::{Duration, Instant};

use eulagrange_language::{Diagnostic, Limit};

use super::{Answer, Job, ROLE_VARIABLE, SEPARATOR, encode};

/// If a [`Worker`](super::Worker) started this process, does its job and exits; else returns.
pub fn serve_if_asked() {
    if std::env::var_os(ROLE_VARIABLE).is_none() {
        return;
    }
    let Ok(job) = read_job() else { exit(2) };
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        exit(2)
    });
    let waiting = || {
        drop(writeln!(
            io::stderr(),
            "waiting for another derivation: without a licence key, Symbolica runs one at a time"
        ))
    };
    if let Err(error) = eulagrange_derive::queue(waiting) {
        refuse(error);
    }
    std::thread::spawn(watch_limits);
    reply(&match job {
        Job::Compile(model) => encode(&crate::compile(&model)),
        Job::Describe(model) => encode(&eulagrange_derive::describe(&model)),
        Job::Compare(pair) => encode(&eulagrange_derive::compare(&pair)),
    })
}

fn read_job() -> io::Result<Job> {
    let (mut length, mut bytes) = ([0; 8], Vec::new());
    io::stdin().read_exact(&mut length)?;
    io::stdin().take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

fn watch_limits() {
    let start = Instant::now();
    loop {
        std::thread::sleep(Duration::from_millis(50));
        let in_time =
            Limit::DERIVATION_SECONDS.check(start.elapsed().as_secs_f64().ceil() as usize);
        if let Err(refusal) =
            in_time.and(Limit::DERIVATION_MEGABYTES.check(megabytes().unwrap_or(0)))
        {
            refuse(refusal);
        }
    }
}

/// The memory in use, where the system tells it: on Linux.
fn megabytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<usize>().ok()? / 1024)
}

fn refuse(error: Diagnostic) -> ! {
    reply(&encode(&Answer::<()>::Err(vec![error])))
}

fn reply(answer: &[u8]) -> ! {
    // The lock is never released, so only the first answer is given.
    let mut output = io::stdout().lock();
    let sent = output
        .write_all(&[SEPARATOR])
        .and_then(|()| output.write_all(answer))
        .and_then(|()| output.flush());
    exit(if sent.is_ok() { 0 } else { 2 })
}
