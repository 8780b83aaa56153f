//! What the tests share.

use std::fmt::Debug;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use attrium::{Error, Fault, FaultKind};

pub(crate) fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(name)
}

#[track_caller]
pub(crate) fn read(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[track_caller]
pub(crate) fn read_text(name: &str) -> String {
    String::from_utf8(read(name)).unwrap()
}

/// Compares with a file that the release wrote. Nothing here rewrites one, on purpose.
#[track_caller]
pub(crate) fn assert_bytes(name: &str, actual: &[u8]) {
    assert_eq!(actual, read(name), "{name}");
}

/// As [`assert_bytes`], but it shows the first line that differs.
#[track_caller]
pub(crate) fn assert_text(name: &str, actual: &str) {
    let expected = read_text(name);
    for (index, (actual, expected)) in actual.lines().zip(expected.lines()).enumerate() {
        assert_eq!(actual, expected, "{name}:{}", index + 1);
    }
    assert_eq!(actual, expected, "{name}");
}

/// Checks that two values would be the same key of a hash map.
#[track_caller]
pub(crate) fn assert_same<T: Debug + Eq + Hash>(left: &T, right: &T) {
    assert_eq!(left, right);
    assert_eq!(hash(left), hash(right), "{left:?}");
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The kind of each fault of a call that must fail.
#[track_caller]
pub(crate) fn kinds<T: Debug>(result: Result<T, Error>) -> Vec<FaultKind> {
    result.unwrap_err().faults().iter().map(Fault::kind).collect()
}
