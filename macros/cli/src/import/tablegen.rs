//! Definitions from the features and processors in a dump of TableGen's records.

use std::collections::{HashMap, HashSet};

use attrium_engine::wording::Quoted;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::document::{Document, Fields};
use super::json;
use super::members::{self, Member};
use super::naming::Names;
use crate::console::count;

const EXPECTED: &str = "the output of `llvm-tblgen --dump-json`";

/// Records stay unparsed, since nearly all of a back end's are of no use here.
struct Dump<'a>(HashMap<String, &'a RawValue>);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a table of classes")]
struct Classes {
    #[serde(default)]
    subtarget_feature: Vec<String>,
    #[serde(default)]
    processor: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a record")]
struct Feature {
    name: String,
    desc: Option<String>,
    implies: Vec<Reference>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a record")]
struct Processor {
    name: String,
    features: Vec<Reference>,
    #[serde(default)]
    tune_features: Vec<Reference>,
}

#[derive(Deserialize)]
#[serde(expecting = "a reference to a record")]
struct Reference {
    def: String,
}

impl Dump<'_> {
    fn record<T: DeserializeOwned>(&self, id: &str) -> Result<T, String> {
        let fault = |why| format!("expected {EXPECTED}, but {} {why}", Quoted(id));
        let raw = self.0.get(id).ok_or_else(|| fault("is missing".into()))?;
        // By way of a value, so that the error has no line that counts from the record's start.
        let record = serde_json::from_str(raw.get()).and_then(serde_json::from_value);
        record.map_err(|error| fault(format!("is malformed: {error}")))
    }

    fn records<'i, T: DeserializeOwned>(
        &self,
        ids: &'i [String],
    ) -> Result<Vec<(&'i str, T)>, String> {
        ids.iter().map(|id| Ok((id.as_str(), self.record(id)?))).collect()
    }
}

pub(super) fn import(text: &str) -> Result<Document, String> {
    let dump = Dump(json::parse(text, EXPECTED)?);
    let classes: Classes = dump.record("!instanceof")?;
    let features = dump.records::<Feature>(&classes.subtarget_feature)?;
    let processors = dump.records::<Processor>(&classes.processor)?;
    if features.is_empty() {
        return Err("it has no `SubtargetFeature` record: dump a back end's main .td file".into());
    }

    let mut document = Document::new("tablegen");
    let fields = Fields::default()
        .string("doc", Some("What the processor can do."))
        .string("type", Some("Feature"));
    document.table(&["attributes", "Features"], fields);

    let lists = features.iter().map(|(_, feature)| &feature.implies);
    let lists = lists.chain(processors.iter().map(|(_, processor)| &processor.features));
    let used: HashSet<_> = lists.flat_map(|list| ids(list)).collect();
    let members = features.iter().filter_map(|&(id, ref feature)| {
        if feature.name.is_empty() && !used.contains(id) {
            document.note(format!("left out the feature {}, whose name is empty", Quoted(id)));
            return None;
        }
        let name = name_or_id(&feature.name, id, &mut document);
        let doc = feature.desc.clone().unwrap_or_default();
        Some(Member { id, name, doc, implies: ids(&feature.implies), ..Member::default() })
    });
    let members = members.collect();
    let written = members::write(&mut document, ["properties", "Feature"], members)?;

    let mut targets = Names::of_variants().expecting(processors.iter().map(|(_, it)| &*it.name));
    for (id, processor) in &processors {
        let name = targets.name(name_or_id(&processor.name, id, &mut document), &mut document);
        let features = written.names(&ids(&processor.features)).map_err(|unknown| {
            format!("processor `{name}` has {}, which is no feature", Quoted(unknown))
        })?;
        let fields = Fields::default().string("ident", targets.ident(&name));
        document.table(&["targets", &name], fields.strings("values.Features", &features));
    }

    let tuned = processors.iter().filter(|(_, processor)| !processor.tune_features.is_empty());
    if let tuned @ 1.. = tuned.count() {
        document.note(format!("left out the `TuneFeatures` of {}", count(tuned, "processor")));
    }
    document
        .note("left out each feature's C++ field and value, and each processor's schedule".into());
    let records = dump.0.keys().filter(|id| !id.starts_with('!')).count();
    if let others @ 1.. = records.saturating_sub(features.len() + processors.len()) {
        document.note(format!("left out {} of other classes", count(others, "record")));
    }
    Ok(document)
}

fn ids(references: &[Reference]) -> Vec<&str> {
    references.iter().map(|reference| reference.def.as_str()).collect()
}

fn name_or_id<'a>(name: &'a str, id: &'a str, document: &mut Document) -> &'a str {
    if !name.is_empty() {
        return name;
    }
    document.note(format!("{} has an empty name, so it goes by that of its record", Quoted(id)));
    id
}
