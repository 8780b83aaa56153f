//! Progress on standard error, for work that may take a while.
//!
//! It is drawn only on a terminal, and only once the work has gone on for a moment, so a quick
//! command leaves no trace. It is erased before the result is printed.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);

/// Shows a spinner and `message` during work whose length is unknown.
pub(crate) fn spin<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    show("{spinner} {msg} ({elapsed})", |bar| {
        bar.set_message(message);
        work()
    })
}

/// Shows a bar during `work`, which sets its message, length and position.
pub(crate) fn bar<T>(work: impl FnOnce(&ProgressBar) -> T) -> T {
    show("{spinner} {msg:40} {wide_bar} {elapsed}", work)
}

fn show<T>(template: &str, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = &ProgressBar::hidden().with_style(style);
    if !stderr().is_terminal() {
        return work(bar);
    }
    thread::scope(|scope| {
        // Dropping the sender, when the work returns or panics, ends the drawing thread.
        let (_sender, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            if done.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        work(bar)
    })
}
