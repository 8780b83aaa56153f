//! Timing with criterion, and the table of results.

use std::path::PathBuf;
use std::time::Duration;

use criterion::{Bencher, Criterion};

/// Each is timed in turn, this many times, and keeps its best, so a busy moment favours neither.
const ROUNDS: usize = 9;

pub struct Table {
    filter: String,
    criterion: Criterion,
    runs: usize,
    rows: Vec<String>,
}

pub type Contender<'a> = (&'a str, &'a mut dyn FnMut(&mut Bencher<'_>));

/// The folder for all that the benchmark writes.
pub fn scratch() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("scratch")
}

impl Table {
    /// It measures the rows that have `filter` in their names.
    pub fn new(filter: String) -> Self {
        let criterion = Criterion::default()
            .output_directory(&scratch())
            .warm_up_time(Duration::from_millis(10))
            .measurement_time(Duration::from_millis(80))
            .sample_size(20)
            .nresamples(1001);
        Self { filter, criterion, runs: 0, rows: Vec::new() }
    }

    pub fn wants(&self, work: &str) -> bool {
        work.contains(&self.filter)
    }

    /// Seconds for one iteration, in the fastest of the longer samples.
    fn time(&mut self, routine: &mut dyn FnMut(&mut Bencher<'_>)) -> f64 {
        self.runs += 1;
        let id = self.runs.to_string();
        self.criterion.bench_function(&id, routine);
        let json = std::fs::read(scratch().join(id).join("new/sample.json")).unwrap();
        let samples: serde_json::Value = serde_json::from_slice(&json).unwrap();
        let each =
            |at| samples["times"][at].as_f64().unwrap() / samples["iters"][at].as_f64().unwrap();
        (5..20_usize).map(each).fold(f64::MAX, f64::min) / 1e9
    }

    /// Adds a row for attrium, which comes first, against the fastest of the rest.
    /// One iteration does the work `count` times.
    pub fn race(&mut self, work: &str, count: usize, contenders: &mut [Contender<'_>]) {
        if !self.wants(work) {
            return;
        }
        let mut best = vec![f64::MAX; contenders.len()];
        for _ in 0..ROUNDS {
            for (best, (_, routine)) in best.iter_mut().zip(&mut *contenders) {
                *best = best.min(self.time(routine) / count as f64);
            }
        }
        let peer = (1..best.len()).min_by(|&a, &b| best[a].total_cmp(&best[b])).unwrap();
        self.compare(work, best[0], contenders[peer].0, best[peer]);
    }

    pub fn compare(&mut self, work: &str, ours: f64, peer: &str, theirs: f64) {
        let (ratio, ours, theirs) = (theirs / ours, duration(ours), duration(theirs));
        self.rows.push(format!("| {work} | {ours} | {peer} | {theirs} | {ratio:.2} |"));
    }

    pub fn print(&self) {
        if !self.rows.is_empty() {
            println!(
                "\n| Work | attrium | Fastest peer | Its time | Times as fast |\n|---|--:|---|--:|--:|"
            );
            println!("{}", self.rows.join("\n"));
        }
    }
}

pub fn duration(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (unit, size) = units.into_iter().find(|unit| seconds >= unit.1).unwrap_or(("ns", 1e-9));
    let number = seconds / size;
    format!("{number:.*} {unit}", usize::from(number < 100.0) + usize::from(number < 10.0))
}
