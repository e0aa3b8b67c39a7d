//! The manual's examples, run. A `console` block holds commands and what they print; any other
//! block whose language is followed by a name is a file for them. With `EULAGRANGE_UPDATE_MANUAL`
//! set, the pages are rewritten instead of checked.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::harness::{Folder, Run};

#[test]
fn every_example_prints_what_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> =
        pages.filter(|path| path.is_file()).chain([root.join("README.md")]).collect();
    let mut commands = 0;
    for page in pages {
        let folder = Folder::new();
        std::os::unix::fs::symlink(root.join("models"), folder.path("models")).unwrap();
        let shown = fs::read_to_string(&page).unwrap();
        let actual = replay(&shown, &folder, &mut commands);
        if std::env::var_os("EULAGRANGE_UPDATE_MANUAL").is_some() {
            fs::write(&page, actual).unwrap();
        } else if let Some((shown, actual)) =
            shown.lines().zip(actual.lines()).find(|(a, b)| !is_alike(a, b))
        {
            panic!("{} shows\n{shown}\nwhere it should show\n{actual}", page.display());
        }
    }
    assert!(commands >= 15, "only {commands} commands were found");
}

/// The page with the output that its commands have now.
fn replay(page: &str, folder: &Folder, commands: &mut usize) -> String {
    let mut pieces: Vec<String> = page.split("\n```").map(String::from).collect();
    for block in pieces.iter_mut().skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = kind.split_once(' ') {
            folder.write(name, &format!("{body}\n"));
        } else if kind == "console" {
            let lines =
                body.lines().filter_map(|line| line.strip_prefix("$ ")).inspect(|_| *commands += 1);
            let transcript: Vec<_> =
                lines.map(|line| format!("$ {line}\n{}", run(line, folder))).collect();
            *block = format!("console\n{}", transcript.concat().trim_end());
        }
    }
    pieces.join("\n```")
}

/// What a terminal would show, but for Symbolica's notice and any wait for it.
fn run(line: &str, folder: &Folder) -> String {
    let binary = folder.command("");
    let script = format!("eulagrange() {{ \"$0\" \"$@\"; }}; exec 2>&1; {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(binary.get_program()).current_dir(folder.path(""));
    shell.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let is_ours =
        |line: &&str| !line.starts_with(['┌', '│', '└']) && !line.starts_with("waiting for");
    Run::of(&mut shell).stdout.lines().filter(is_ours).flat_map(|line| [line, "\n"]).collect()
}

/// The last digits of a number in a CSV row depend on the platform.
fn is_alike(shown: &str, actual: &str) -> bool {
    let is_close = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(x), Ok(y)) => a == b || (x - y).abs() <= 1e-9 * y.abs(),
        _ => a == b,
    };
    shown.split(',').count() == actual.split(',').count()
        && shown.split(',').zip(actual.split(',')).all(is_close)
}
