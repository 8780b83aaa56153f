//! The keys that each kind of table takes.

#![expect(missing_docs, reason = "each list is named after its table")]

pub const FILE: &[&str] = &[
    "format",
    "include",
    "scopes",
    "attributes",
    "enums",
    "properties",
    "targets",
    "rules",
    "passes",
    "pipelines",
];
pub const SCOPE: &[&str] = &["doc", "ident", "within"];
pub const ATTRIBUTE: &[&str] = &[
    "doc",
    "ident",
    "aliases",
    "deprecated_aliases",
    "deprecated",
    "scope",
    "type",
    "default",
    "min",
    "max",
    "one_of",
    "merge",
    "tracked",
    "group",
];
pub const ENUM: &[&str] = &["doc", "ident", "scope", "members", "subsets"];
pub const ENUM_MEMBER: &[&str] =
    &["doc", "ident", "aliases", "deprecated_aliases", "deprecated", "code", "values"];
pub const SUBSET: &[&str] = &["doc", "ident", "members"];
pub const GROUP: &[&str] = &["doc", "ident", "ir", "members"];
pub const GROUP_MEMBER: &[&str] = &[
    "doc",
    "ident",
    "aliases",
    "deprecated_aliases",
    "deprecated",
    "code",
    "implies",
    "conflicts",
    "implied_by_all",
];
pub const TARGET: &[&str] = &[
    "doc",
    "ident",
    "aliases",
    "deprecated_aliases",
    "deprecated",
    "inherits",
    "abstract",
    "values",
];
pub const RULE: &[&str] = &["doc", "ident", "check", "message"];
pub const PASS: &[&str] = &["doc", "ident", "requires", "forbids", "removes", "adds", "may_add"];
pub const PIPELINE: &[&str] = &["doc", "ident", "has", "may_have", "steps"];
pub const STEP: &[&str] = &["pass", "id", "when", "after", "before"];
pub const CHECKPOINT: &[&str] = &["requires", "forbids", "id", "when"];
