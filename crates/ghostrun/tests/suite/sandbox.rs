//! Runs the built `ghostrun` command in a temporary folder.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use ghostrun_test_support::{gate, room_json, undecidable};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A temporary folder in which a test writes files and runs the command. It is deleted when it is dropped.
pub struct Sandbox {
    pub folder: TempDir,
}

/// The exit code, standard output and standard error of a command that has ended.
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    /// A folder with one level for each verdict, and one level with a misspelt key.
    pub fn new() -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap() };
        sandbox.write("solved.json", room_json(gate(7.0)));
        sandbox.write("unknown.json", room_json(undecidable()));
        sandbox.write("impossible.json", room_json(json!({"rules": {"time_limit": 1}})));
        sandbox.write("bad.json", room_json(json!({"wals": []})));
        sandbox
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file, and creates the folders above it.
    pub fn write(&self, name: &str, text: impl ToString) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.to_string()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Prepares the command without starting it. `line` is split into arguments at white space, with no quoting.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ghostrun"));
        command.args(line.split_whitespace()).current_dir(self.path());
        command
    }

    /// Runs the command with the arguments in `line`, and waits for it to end.
    pub fn run(&self, line: &str) -> Run {
        self.run_with_input(line, "")
    }

    /// Runs the command with `input` on its standard input, and waits for it to end.
    pub fn run_with_input(&self, line: &str, input: &str) -> Run {
        let mut child = self
            .command(line)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }
}

impl Run {
    /// Parses the standard output. Panics with both outputs if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}
