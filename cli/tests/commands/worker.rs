//! The child that derives: its queue, its limits and its ends.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::harness::{Folder, Run};

/// A command that has no key and nothing cached.
fn cold(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(arguments);
    command.env("EULAGRANGE_CACHE", folder.path("cache")).env_remove("SYMBOLICA_LICENSE");
    command
}

/// Takes the machine's turn, and starts a command that waits for it. Also gives its child's id.
fn waiting(folder: &Folder) -> (File, Child, String) {
    let turn = File::options()
        .append(true)
        .create(true)
        .open("/tmp/eulagrange-symbolica.lock")
        .or_else(|_| File::open("/tmp/eulagrange-symbolica.lock"))
        .unwrap();
    turn.lock().unwrap();
    let mut command = cold(folder, "eval spring.mech")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(command.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with("waiting"), "{line}");
    let is_child = |id: &String| field(id, "PPid:") == Some(command.id().to_string());
    let child = fs::read_dir("/proc")
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .find(is_child)
        .unwrap();
    (turn, command, child)
}

fn field(process: &str, name: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix(name))?.trim().to_owned())
}

#[test]
fn a_derivation_waits_its_turn_and_relays_the_notice() {
    let folder = Folder::new();
    let (turn, command, _) = waiting(&folder);
    drop(turn);
    let run = Run::from(command.wait_with_output().unwrap())
        .exits(0)
        .says("restricted Symbolica instance");
    assert!(!run.stdout.contains("Symbolica"));
}

#[test]
fn a_killed_child_is_reported() {
    let folder = Folder::new();
    let (_turn, command, child) = waiting(&folder);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -9 {child}")]).status().unwrap().success()
    );
    Run::from(command.wait_with_output().unwrap()).refuses("the derivation was killed");
}

#[test]
fn the_child_ends_with_its_parent() {
    let folder = Folder::new();
    let (_turn, mut command, child) = waiting(&folder);
    command.kill().unwrap();
    command.wait().unwrap();
    let has_ended = |_| {
        std::thread::sleep(Duration::from_millis(10));
        field(&child, "State:").is_none_or(|state| state.starts_with('Z'))
    };
    assert!((0..3000).any(has_ended));
}

#[test]
fn the_limits_of_time_and_memory_end_a_derivation() {
    let folder = Folder::with("gallery/arm.mech");
    for limit in ["EULAGRANGE_MAX_DERIVATION_SECONDS", "EULAGRANGE_MAX_DERIVATION_MEGABYTES"] {
        Run::of(cold(&folder, "eval arm.mech --set N=100").env(limit, "0")).refuses(limit);
    }
}
