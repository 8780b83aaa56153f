//! A checked registry as JSON, for generators in any language.

mod flags;
pub(crate) mod shape;

use std::io::{self, Write};

use attrium_codegen::model::Item;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use self::shape::Entries;
use crate::catalog::Catalog;

/// Closures and targets' values grow as the square of the definitions.
const MAX_MIB: usize = 256;

#[derive(Debug, thiserror::Error)]
#[error("the registry can't be exported: its JSON is over the limit of {MAX_MIB} MiB")]
pub struct TooLarge;

pub fn json(catalog: &Catalog) -> Result<String, TooLarge> {
    let mut buffer = LimitedBuffer(Vec::new());
    serde_json::to_writer_pretty(&mut buffer, &Object { catalog, item: None })
        .map_err(|_| TooLarge)?;
    Ok(String::from_utf8(buffer.0).expect("JSON is UTF-8") + "\n")
}

/// A definition, or the whole registry. Its values are worked out as it is written, so only one
/// definition's are in memory at a time.
struct Object<'c> {
    catalog: &'c Catalog,
    item: Option<Item>,
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut writer =
            ObjectWriter { catalog: self.catalog, map: serializer.serialize_map(None)? };
        shape::write(self.catalog, self.item, &mut writer)?;
        writer.map.end()
    }
}

struct ObjectWriter<'c, M> {
    catalog: &'c Catalog,
    map: M,
}

impl<M: SerializeMap> Entries for ObjectWriter<'_, M> {
    type Error = M::Error;

    fn value<T: Serialize>(
        &mut self,
        key: &'static str,
        value: impl FnOnce() -> T,
    ) -> Result<(), M::Error> {
        self.map.serialize_entry(key, &value())
    }

    fn definitions(
        &mut self,
        key: &'static str,
        items: impl FnOnce() -> Vec<Item>,
    ) -> Result<(), M::Error> {
        let objects =
            items().into_iter().map(|item| Object { catalog: self.catalog, item: Some(item) });
        self.map.serialize_entry(key, &Vec::from_iter(objects))
    }
}

struct LimitedBuffer(Vec<u8>);

impl Write for LimitedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_MIB << 20 {
            return Err(io::Error::other(TooLarge));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
