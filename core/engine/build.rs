//! Hashes this crate's source into the stamp that generated code carries.
//!
//! Generated code holds bytes that only this very engine can read. With the stamp, stale output of
//! `attrium generate` fails to build after any change here, and nobody has a number to raise.

use std::hash::Hasher;
use std::path::Path;
use std::{fs, io};

use siphasher::sip::SipHasher13;

fn main() -> io::Result<()> {
    let mut hasher = SipHasher13::new();
    hash(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=ATTRIUM_STAMP={}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut SipHasher13) -> io::Result<()> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            hash(&entry.path(), hasher)?;
        }
    } else if path.extension() == Some("rs".as_ref()) {
        // A checkout with CRLF line ends must give the same stamp.
        for line in fs::read_to_string(path)?.lines() {
            hasher.write(line.as_bytes());
        }
    }
    Ok(())
}
