//! What the tests share.

use std::fmt::Debug;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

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

/// Compares with a file that a release wrote. Nothing here rewrites one, on purpose.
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

/// Checks that each stored form of `name` reads as `value`, and still does once it is stored again.
#[track_caller]
pub(crate) fn check<T: Serialize + DeserializeOwned + Debug + Eq + Hash>(name: &str, value: &T) {
    let mut forms: Vec<T> = vec![
        serde_json::from_slice(&read(&format!("{name}.json"))).unwrap(),
        postcard::from_bytes(&read(&format!("{name}.postcard"))).unwrap(),
    ];
    if name.starts_with("npu/") {
        forms.push(ciborium::from_reader(&read(&format!("{name}.cbor"))[..]).unwrap());
    }
    for found in forms {
        assert_same(&found, value);
        assert_same(value, &serde_json::from_str(&serde_json::to_string(&found).unwrap()).unwrap());
        assert_same(value, &postcard::from_bytes(&postcard::to_allocvec(&found).unwrap()).unwrap());
    }
}
