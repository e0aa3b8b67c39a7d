//! Nothing is lost.

use std::io::Read;
use std::process::Stdio;

use crate::harness::{Folder, Run, SPRING};

const SIMULATE: &str = "simulate spring.mech --until 1";

#[test]
fn a_file_is_replaced_whole() {
    let folder = Folder::new();
    folder.write("run.csv", &"old ".repeat(100_000));
    assert_eq!(folder.run(&format!("{SIMULATE} --out run.csv")).exits(0).stdout, "");
    assert_eq!(folder.read("run.csv"), folder.run(SIMULATE).stdout);
    assert_eq!(folder.names(), ["rod.mech", "run.csv", "spring.mech"]);
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("run.csv", "old");
    folder.run("simulate rod.mech --until 1 --set x=2 --out run.csv").refuses("`rod`");
    folder
        .run(&format!("{SIMULATE} --out run.csv --plot no/a.svg"))
        .refuses("folder does not exist");
    assert_eq!(folder.read("run.csv"), "old");
    assert_eq!(folder.names(), ["rod.mech", "run.csv", "spring.mech"]);
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("child.mech", "extends \"spring.mech\"");
    std::fs::hard_link(folder.path("spring.mech"), folder.path("hard.csv")).unwrap();
    for command in [
        "simulate child.mech --until 1",
        "sweep child.mech --until 1 --vary k=1:2:2 --measure max(x)",
        "generate child.mech --target rust",
    ] {
        for out in ["child.mech", "./spring.mech", "hard.csv"] {
            folder.run(&format!("{command} --out {out}")).refuses("would overwrite the input");
        }
    }
    assert_eq!(folder.read("spring.mech"), SPRING);
}

#[test]
fn paths_may_have_spaces_and_accents() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("mes modèles")).unwrap();
    folder.write("mes modèles/spring.mech", SPRING);
    let paths = ["mes modèles/spring.mech", "--out", "mes modèles/ré sultat.csv"];
    Run::of(folder.command("simulate --until 1").args(paths)).exits(0);
    assert_eq!(folder.read(paths[2]), folder.run(SIMULATE).stdout);
}

#[test]
fn two_outputs_never_share_a_file() {
    let folder = Folder::new();
    folder.run(&format!("{SIMULATE} --out a.svg --plot ./a.svg")).refuses("the same file");
    folder.run(&format!("{SIMULATE} --out .")).refuses("is a folder");
}

#[test]
fn a_closed_pipe_ends_the_run() {
    let folder = Folder::new();
    let mut command = folder.command("simulate spring.mech --until 1e6 --every 0.1");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(0).says("closed the pipe");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let folder = Folder::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Run::of(folder.command(SIMULATE).stdout(full)).refuses("No space left");
}

#[cfg(unix)]
mod unix {
    use std::fs::{Permissions, metadata, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;
    use std::time::Duration;

    use super::*;
    use crate::harness::Csv;

    #[test]
    fn links_are_followed_and_permissions_kept() {
        let folder = Folder::new();
        symlink("spring.mech", folder.path("model.svg")).unwrap();
        folder.run(&format!("{SIMULATE} --plot model.svg")).refuses("would overwrite the input");
        symlink("new.svg", folder.path("dangling.csv")).unwrap();
        folder
            .run(&format!("{SIMULATE} --out dangling.csv --plot new.svg"))
            .refuses("the same file");

        folder.write("real.csv", "old");
        set_permissions(folder.path("real.csv"), Permissions::from_mode(0o640)).unwrap();
        symlink("real.csv", folder.path("link.csv")).unwrap();
        folder.run(&format!("{SIMULATE} --out link.csv")).exits(0);
        assert!(folder.path("link.csv").is_symlink() && folder.read("real.csv").starts_with("t,x"));
        assert_eq!(metadata(folder.path("real.csv")).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file() {
        let folder = Folder::new();
        folder.write("run.csv", "old");
        // Fills the cache, which the limit is not meant for.
        folder.run(SIMULATE).exits(0);
        let binary = folder.command("");
        let mut limited = Command::new("sh");
        limited.args(["-c", &format!("ulimit -f 20 && exec \"$0\" {SIMULATE} --out run.csv")]);
        limited.arg(binary.get_program()).current_dir(folder.path(""));
        limited.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Run::of(&mut limited).refuses("run.csv: File too large");
        assert_eq!(folder.read("run.csv"), "old");
        assert_eq!(folder.names(), ["rod.mech", "run.csv", "spring.mech"]);
    }

    #[test]
    fn an_interrupt_keeps_the_rows_so_far() {
        let simulate = "simulate spring.mech --until 1e7 --every 1";
        let sweep = "sweep spring.mech --until 1 --vary k=1:2:50000000 --measure max(x)";
        for (arguments, signal) in [(simulate, "INT"), (sweep, "TERM")] {
            let folder = Folder::new();
            let mut command = folder.command(&format!("{arguments} --out run.csv"));
            let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
            let has_rows = |name: &String| {
                name.starts_with('.')
                    && metadata(folder.path(name)).is_ok_and(|file| file.len() > 0)
            };
            while !folder.names().iter().any(has_rows) {
                assert_eq!(child.try_wait().unwrap(), None);
                std::thread::sleep(Duration::from_millis(10));
            }
            let kill = format!("kill -{signal} {}", child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            Run::from(child.wait_with_output().unwrap()).exits(130).says("interrupted");
            let csv = Csv::parse(&folder.read("run.csv"));
            assert!(csv.column(&csv.header[0]).len() > 100);
            assert_eq!(folder.names(), ["rod.mech", "run.csv", "spring.mech"]);
        }
    }
}
