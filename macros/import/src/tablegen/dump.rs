//! The records of `llvm-tblgen --dump-json` that describe features and processors.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use crate::Error;
use crate::json;

pub(crate) const EXPECTED: &str = "the output of `llvm-tblgen --dump-json`";

pub(super) struct Dump {
    pub(super) features: Vec<Record<Feature>>,
    pub(super) processors: Vec<Record<Processor>>,
    pub(super) aliases: Vec<Record<ProcessorAlias>>,
    pub(super) has_other_records: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a record")]
pub(super) struct Record<T> {
    #[serde(skip)]
    pub(super) id: String,
    #[serde(flatten)]
    pub(super) fields: T,
    #[serde(flatten)]
    other_fields: BTreeMap<String, IgnoredAny>,
}

impl<T> Record<T> {
    /// The names of the fields that the importer has no use for.
    pub(super) fn unread_fields(&self) -> impl Iterator<Item = &str> {
        self.other_fields.keys().map(String::as_str).filter(|name| !name.starts_with('!'))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Feature {
    pub(super) name: String,
    pub(super) desc: Option<String>,
    pub(super) implies: Vec<Reference>,
    /// Older versions of LLVM use the second name.
    #[serde(alias = "Attribute")]
    pub(super) field_name: Option<String>,
    pub(super) value: Option<String>,
    pub(super) major_version: Option<u32>,
    pub(super) minor_version: Option<u32>,
    /// A bit, which the dump has as a number.
    pub(super) experimental: Option<u8>,
    pub(super) inline_behavior: Option<Reference>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Processor {
    pub(super) name: String,
    pub(super) features: Vec<Reference>,
    #[serde(default)]
    pub(super) tune_features: Vec<Reference>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct ProcessorAlias {
    pub(super) name: String,
    /// The name that it stands for.
    pub(super) alias: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a reference to a record")]
pub(super) struct Reference {
    pub(super) def: String,
}

pub(super) fn ids(references: &[Reference]) -> Vec<&str> {
    references.iter().map(|reference| reference.def.as_str()).collect()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase", expecting = "a table of classes")]
struct Classes {
    subtarget_feature: Vec<String>,
    processor: Vec<String>,
    processor_alias: Vec<String>,
}

impl Dump {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, Error> {
        let unparsed = Unparsed(json::parse(bytes, EXPECTED)?);
        let Classes { subtarget_feature, processor, processor_alias } =
            unparsed.parse("!instanceof")?;
        let all = unparsed.0.keys().filter(|id| !id.starts_with('!')).count();
        Ok(Self {
            has_other_records: all
                > subtarget_feature.len() + processor.len() + processor_alias.len(),
            features: unparsed.records(subtarget_feature)?,
            processors: unparsed.records(processor)?,
            aliases: unparsed.records(processor_alias)?,
        })
    }
}

/// Nearly all of a back end's records are of no use here, so each is parsed only on demand.
struct Unparsed<'a>(HashMap<String, &'a RawValue>);

impl Unparsed<'_> {
    fn parse<T: DeserializeOwned>(&self, id: &str) -> Result<T, Error> {
        let raw = self.0.get(id).ok_or_else(|| Error::MissingRecord(id.into()))?;
        // By way of a value, so that the error has no line that counts from the record's start.
        let record = serde_json::from_str(raw.get()).and_then(serde_json::from_value);
        record.map_err(|source| Error::MalformedRecord { id: id.into(), source })
    }

    fn records<T: DeserializeOwned>(&self, ids: Vec<String>) -> Result<Vec<Record<T>>, Error> {
        let mut records = Vec::new();
        for id in ids {
            let record: Record<T> = self.parse(&id)?;
            records.push(Record { id, ..record });
        }
        Ok(records)
    }
}
