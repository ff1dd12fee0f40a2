//! `--fix` changes what it says, and loses nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Run, Sandbox};

const COMMAND: &str = ".claude/commands/today.md";
const FAULTY: &str = "---\ndescription: Tells the date\n---\nDate:!`date`\n";
const FIXED: &str = "---\ndescription: Tells the date\n---\nDate: !`date`\n";

fn fix(sandbox: &Sandbox, path: &str) -> Run {
    sandbox.run(&["check", "--fix", "--unsafe-fixes", path])
}

#[test]
fn a_bom_line_endings_permissions_and_a_link_stay() {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sandbox = Sandbox::new(&[("my notes/é.md", &as_on_windows(FAULTY))]);
    let real = sandbox.path("my notes/é.md");
    fs::set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
    sandbox.link(COMMAND, "my notes/é.md");
    assert_eq!(fix(&sandbox, ".").status, 0);
    assert_eq!(sandbox.read("my notes/é.md"), as_on_windows(FIXED));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(sandbox.path(COMMAND).is_symlink());
    assert_eq!(fs::read_dir(sandbox.path("my notes")).unwrap().count(), 1);
}

#[test]
fn a_link_does_not_lead_a_fix_out_of_the_given_paths() {
    let sandbox = Sandbox::new(&[("~/today.md", FAULTY)]);
    sandbox.link(COMMAND, "~/today.md");
    let run = fix(&sandbox, ".");
    assert!(run.status == 2 && run.stderr.contains("outside the paths"), "{run:?}");
    assert_eq!(sandbox.read("~/today.md"), FAULTY);
}

#[test]
fn a_file_that_is_read_only_or_not_utf8_is_left_alone() {
    let latin = [FAULTY.as_bytes(), b"caf\xe9\n"].concat();
    for (bytes, mode, why) in [(FAULTY.as_bytes(), 0o444, "read-only"), (&latin, 0o644, "UTF-8")] {
        let sandbox = Sandbox::new(&[]);
        sandbox.write(COMMAND, bytes);
        fs::set_permissions(sandbox.path(COMMAND), Permissions::from_mode(mode)).unwrap();
        let run = fix(&sandbox, ".");
        assert!(run.status != 0 && (run.stdout + &run.stderr).contains(why));
        assert_eq!(fs::read(sandbox.path(COMMAND)).unwrap(), bytes);
    }
}

#[test]
fn fixes_from_several_files_to_one_configuration_all_hold() {
    let config = r#"{"command": {"c": {"template": "Compare $0 with $1"}}, "permission": {}}"#;
    let sandbox = Sandbox::new(&[("opencode.json", config)]);
    for name in ["one", "two"] {
        let text = format!(
            "---\nname: {name}\ndescription: d\ndisable-model-invocation: true\n---\nGo.\n"
        );
        sandbox.write(&format!(".opencode/skills/{name}/SKILL.md"), text);
    }
    let run = fix(&sandbox, ".");
    let fixed: serde_json::Value = serde_json::from_str(&sandbox.read("opencode.json")).unwrap();
    assert_eq!(
        fixed["permission"]["skill"],
        serde_json::json!({"one": "deny", "two": "deny"}),
        "{run:?}"
    );
    assert_eq!(fixed["command"]["c"]["template"], "Compare $1 with $2");
}

#[test]
fn no_fix_grants_every_program() {
    let text = "---\ndescription: d\nallowed-tools: Bash(*:*)\n---\nGo.\n";
    let sandbox = Sandbox::new(&[(COMMAND, text)]);
    assert_eq!(fix(&sandbox, ".").status, 1);
    assert_eq!(sandbox.read(COMMAND), text);
}
