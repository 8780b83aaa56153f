//! What a process and its children take.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const ROUNDS: usize = 3;

/// A process starts with its parent's peak memory, so a fresh copy of this program launches it.
const LAUNCH: &str = "--launch";

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: f64,
}

impl Cost {
    /// A command for [`of`](Self::of).
    pub fn command(program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(LAUNCH).arg(program).stderr(Stdio::inherit());
        command
    }

    pub fn of(command: &mut Command) -> Self {
        let printed = command.output().unwrap().stdout;
        let (seconds, cpu_seconds, peak_bytes) = serde_json::from_slice(&printed).unwrap();
        Self { seconds, cpu_seconds, peak_bytes }
    }

    /// The fastest of some rounds.
    pub fn best(round: impl FnMut(usize) -> Self) -> Self {
        (0..ROUNDS).map(round).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
    }
}

/// Runs a command and prints its cost, if that is what this process is for.
pub fn launch() -> Option<()> {
    let mut args = std::env::args_os().skip(1);
    args.next().filter(|first| first == LAUNCH)?;
    let start = Instant::now();
    let mut child = Command::new(args.next()?).args(args).stdout(Stdio::null()).spawn().unwrap();
    let used = child.wait4().unwrap();
    assert!(used.status.success());
    let cpu = used.rusage.utime + used.rusage.stime;
    println!("{:?}", [start.elapsed().as_secs_f64(), cpu.as_secs_f64(), used.rusage.maxrss as f64]);
    Some(())
}
