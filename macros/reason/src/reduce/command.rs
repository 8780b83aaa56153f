//! Running the user's command with a text, under a time limit if there is one.
//!
//! The command is often a script, and it is then the script's child that hangs. So on Unix a run
//! with a limit gets a process group of its own, and the whole group is killed. Such a group
//! doesn't receive the terminal's Ctrl-C, so this process catches that signal, kills the group,
//! and then ends as the signal would have ended it.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// The argument that stands for the text, or for the arguments of a command line.
pub const PLACEHOLDER: &str = "{}";

pub struct TestCommand<'a> {
    pub program: &'a OsStr,
    pub arguments: &'a [OsString],
    pub timeout: Option<Duration>,
}

/// How a run ended. Two are equal if they have the same status or signal, or both ran out of time.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
}

impl PartialEq for Ending {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            // A whole `ExitStatus` also says whether a core was dumped, which can vary.
            (&Self::Exited(a), &Self::Exited(b)) => {
                a.code() == b.code() && system::signal(a) == system::signal(b)
            }
            (Self::TimedOut, Self::TimedOut) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => status.fmt(f),
            Self::TimedOut => f.write_str("out of time"),
        }
    }
}

impl TestCommand<'_> {
    pub(super) fn run(&self, input: &[String]) -> io::Result<Ending> {
        let mut command = Command::new(self.program);
        for argument in self.arguments {
            if argument == PLACEHOLDER {
                command.args(input);
            } else {
                command.arg(argument);
            }
        }
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        match self.timeout {
            Some(timeout) => run_within(command, timeout),
            None => command.status().map(Ending::Exited),
        }
    }
}

fn run_within(command: Command, timeout: Duration) -> io::Result<Ending> {
    const LONGEST_PAUSE: Duration = Duration::from_millis(20);
    let (started, mut child) = (Instant::now(), system::spawn(command)?);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ending::Exited(status));
        }
        if started.elapsed() >= timeout || system::is_interrupted() {
            system::kill(&mut child)?;
            child.wait()?;
            return Ok(Ending::TimedOut);
        }
        thread::sleep((started.elapsed() / 8).min(LONGEST_PAUSE));
    }
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Arc, LazyLock};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGINT, SIGTERM};

    /// The signal that has asked this process to stop, or 0.
    static INTERRUPT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
        let interrupt = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&interrupt), signal as usize)
                .expect("these signals can be caught");
        }
        interrupt
    });

    pub(super) fn spawn(mut command: Command) -> io::Result<Child> {
        LazyLock::force(&INTERRUPT);
        command.process_group(0).spawn()
    }

    pub(super) fn is_interrupted() -> bool {
        INTERRUPT.load(Ordering::Relaxed) != 0
    }

    pub(super) fn kill(child: &mut Child) -> io::Result<()> {
        // The group may be empty by now, or the child may have left it.
        _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        child.kill()?;
        match INTERRUPT.load(Ordering::Relaxed) {
            0 => Ok(()),
            signal => signal_hook::low_level::emulate_default_handler(signal as i32),
        }
    }

    pub(super) fn signal(status: ExitStatus) -> Option<i32> {
        status.signal()
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{Child, Command, ExitStatus};

    pub(super) fn spawn(mut command: Command) -> io::Result<Child> {
        command.spawn()
    }

    pub(super) fn is_interrupted() -> bool {
        false
    }

    pub(super) fn kill(child: &mut Child) -> io::Result<()> {
        child.kill()
    }

    pub(super) fn signal(_: ExitStatus) -> Option<i32> {
        None
    }
}
