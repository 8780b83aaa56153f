//! Timing that stays steady on a busy machine.
//!
//! A sample takes some microseconds, so most end before the process is interrupted. The two sides take
//! samples in turn, and each keeps its fastest.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// A sample this long makes the clock's own time too small to matter.
const SAMPLE: Duration = Duration::from_micros(10);

pub struct Races {
    filter: String,
    /// How long the two sides of a row take samples for.
    duration: Duration,
}

impl Races {
    /// It measures the rows that have `filter` in their names.
    pub fn new(filter: String, duration: Duration) -> Self {
        println!("| Work | attrium | By hand | Times as long |\n|---|--:|--:|--:|");
        Self { filter, duration }
    }

    pub fn wants(&self, work: &str) -> bool {
        work.contains(&self.filter)
    }

    /// Prints a row. Each side takes a sample, and gives the seconds for one call.
    pub fn race(
        &mut self,
        work: &str,
        ours: &mut dyn FnMut() -> f64,
        theirs: &mut dyn FnMut() -> f64,
    ) {
        if !self.wants(work) {
            return;
        }
        let (start, mut best) = (Instant::now(), (f64::MAX, f64::MAX));
        while start.elapsed() < self.duration {
            best = (best.0.min(ours()), best.1.min(theirs()));
        }
        println!(
            "| {work} | {} | {} | {:.2} |",
            duration(best.0),
            duration(best.1),
            best.0 / best.1
        );
    }
}

/// Samples `call` on each of `inputs`, as many times over as fills a sample.
pub fn repeated<I, R>(inputs: &[I], mut call: impl FnMut(&I) -> R) -> impl FnMut() -> f64 {
    let mut rounds = 1;
    move || {
        let start = Instant::now();
        for _ in 0..rounds {
            for input in black_box(inputs) {
                black_box(&call(input));
            }
        }
        let elapsed = start.elapsed();
        let each = elapsed.as_secs_f64() / (rounds * inputs.len()) as f64;
        if elapsed < SAMPLE {
            rounds *= 2;
        }
        each
    }
}

/// Samples `call` on a copy of each of `inputs`. The time to make the copies is left out.
pub fn on_copies<I: Clone, R>(
    inputs: &[I],
    mut call: impl FnMut(&mut I) -> R,
) -> impl FnMut() -> f64 {
    move || {
        let mut copies = inputs.to_vec();
        let start = Instant::now();
        for copy in black_box(&mut copies) {
            black_box(&call(copy));
        }
        start.elapsed().as_secs_f64() / inputs.len() as f64
    }
}

fn duration(seconds: f64) -> String {
    let (number, unit) =
        if seconds < 1e-6 { (seconds * 1e9, "ns") } else { (seconds * 1e6, "µs") };
    format!("{number:.*} {unit}", usize::from(number < 100.0) + usize::from(number < 10.0))
}
