use crate::harness::{Folder, Run};

#[test]
fn every_command_has_help_with_an_example_and_is_completed() {
    let folder = Folder::new();
    let help = folder.run("--help").exits(0).stdout;
    let script = folder.run("completions bash").exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"simulate"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = folder.run(&format!("{command} --help")).exits(0).stdout;
        let (_, examples) = help.split_once("Example").expect(command);
        assert!(examples.contains(&format!("eulagrange {command} ")), "{help}");
        assert!(script.contains(command));
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let folder = Folder::new();
    let coloured = |variables: &[(&str, &str)]| {
        let run = Run::of(folder.command("check absent.mech").envs(variables.iter().copied()));
        run.exits(2).stderr.contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn senseless_numbers_are_refused() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--until nan", "not a finite number"),
        ("--until 1e999", "not a finite number"),
        ("--until 1 --every 0", "above 0"),
        ("--until 1 --tol -1", "above 0"),
        ("--until 1 --method rk4 --step 0", "above 0"),
        ("--until 1 --method euler", "dop853"),
    ] {
        folder.run(&format!("simulate spring.mech {options}")).refuses(cause);
    }
    folder.run("simulate spring.mech --until pi --step 0.1").exits(0).says("--step is ignored");
}
