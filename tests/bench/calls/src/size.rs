//! What 1,064 flags add to the size of a stripped program.

use std::io;
use std::process::Command;

use crate::Races;

const WORK: &str = "the size that 1,064 flags add to a program";

pub fn measure(races: &Races) -> io::Result<()> {
    if !races.wants(WORK) {
        return Ok(());
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--workspace"]);
    assert!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status()?.success());
    let kilobytes = |name| {
        let program = std::env::current_exe()?.with_file_name(name);
        io::Result::Ok(program.metadata()?.len() as f64 / 1000.0)
    };
    let empty = kilobytes("size-empty")?;
    let (ours, theirs) = (kilobytes("size-attrium")? - empty, kilobytes("size-plain")? - empty);
    println!("| {WORK} | {ours:.0} kB | {theirs:.0} kB | {:.2} |", ours / theirs);
    Ok(())
}
