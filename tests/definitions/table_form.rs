//! Generated code trusts any engine of its own version, so each version has one form of the tables.

use std::hash::Hasher;
use std::path::Path;

use attrium_codegen::Disk;
use attrium_engine::tables::VERSION;
use siphasher::sip::SipHasher24;

/// The digest of each version's tables. Once a version is released, its line may not change.
const DIGESTS: &[(&str, u64)] = &[("0.2.0", 0x2865a10bc1ea5377)];

#[test]
fn the_tables_change_only_with_the_version() {
    let mut hasher = SipHasher24::new();
    // These registries are never edited.
    for name in ["dsp", "npu"] {
        let path = format!("{}/stored/registries/{name}/registry.toml", env!("CARGO_MANIFEST_DIR"));
        let analysis = attrium_solve::analyze(path.as_ref(), &Disk(Path::new("")));
        assert!(analysis.is_valid());
        let tables = analysis.tables;
        for bytes in [tables.text.as_bytes(), &tables.data, &tables.strings] {
            hasher.write(bytes);
        }
    }
    let digest = hasher.finish();
    assert!(
        DIGESTS.contains(&(VERSION, digest)),
        "`DIGESTS` lacks ({VERSION:?}, {digest:#x}). If {VERSION} is released, raise the version first."
    );
}
