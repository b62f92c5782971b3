//! Whether a member of a family can be read and counted within `--time` and `--memory`.
//!
//! That work cannot be stopped but by ending the program, so another process tries it first.

use std::ffi::OsString;
use std::io::{self, read_to_string};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use puzzengine::{Error, ErrorKind, Value};

use super::allocator::own_bytes;
use super::common::Common;
use super::watchdog::was_interrupted;

pub(super) struct Trial {
    /// All but the member's values.
    arguments: Vec<OsString>,
}

impl Trial {
    /// `None` if there is no limit, or if the `file` can be read only once, as a pipe can.
    pub(super) fn new(
        file: &Path,
        goal: Option<&str>,
        memory: Option<u64>,
        common: &Common,
    ) -> Option<Self> {
        let is_limited = memory.is_some() || common.time.is_some();
        let flags = [
            Some(format!("--threads={}", rayon::current_num_threads())),
            memory.map(|bytes| format!("--memory={bytes}")),
            common.time.map(|time| format!("--time={}", time.as_secs_f64())),
            common.moves.as_ref().map(|moves| format!("--moves={moves}")),
            goal.map(|goal| format!("--trial-goal={goal}")),
        ];
        let flags = flags.into_iter().flatten().map(OsString::from);
        let arguments = flags.chain(["--".into(), file.into()]).collect();
        (is_limited && (file.is_file() || !file.exists())).then_some(Self { arguments })
    }

    /// Any other failure is left for this process to meet and tell.
    pub(super) fn run(&self, values: &[(String, Value)]) -> Result<(), Error> {
        let said = self.complaint(values).unwrap_or_default();
        let said: serde_json::Value = serde_json::from_str(&said).unwrap_or_default();
        let (kind, message) = match said["error"]["kind"].as_str() {
            _ if was_interrupted() => (ErrorKind::Cancelled, "the count was stopped"),
            Some("memory") => (ErrorKind::Memory, "the count does not fit in `--memory`"),
            Some("time") => (ErrorKind::Time, "the count does not fit in `--time`"),
            _ => return Ok(()),
        };
        Err(Error::new(kind, message))
    }

    fn complaint(&self, values: &[(String, Value)]) -> io::Result<String> {
        let mut child = Command::new(std::env::current_exe()?)
            .args(["count", "--quiet", "--format=json", &format!("--trial={}", own_bytes())])
            .args(values.iter().map(|(name, value)| format!("--set={name}={value}")))
            .args(&self.arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let errors = child.stderr.take().expect("it is piped");
        let listener = std::thread::Builder::new().spawn(|| read_to_string(errors))?;
        while child.try_wait()?.is_none() {
            if was_interrupted() {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        listener.join().expect("reading does not panic")
    }
}
