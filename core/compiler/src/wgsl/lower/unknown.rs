//! Names that neither the module nor the compiler declares.

use super::Lowerer;
use super::builtins::builtin_names;
use super::types::Predeclared;
use crate::wgsl::ast::DeclarationKind;
use crate::wgsl::{Outcome, did_you_mean, fragment_only, unsupported};

/// How the names of each feature start. They are long enough to leave out a mistyped `Ray`.
#[rustfmt::skip]
const UNSUPPORTED: [(&str, &[&str]); 6] = [
    ("external textures", &["texture_external"]),
    ("atomic textures", &["textureAtomic"]),
    ("binding arrays", &["binding_array"]),
    ("ray tracing", &[
        "acceleration_structure", "ray_query", "rayQuery", "RayDesc", "RayIntersection",
        "RAY_FLAG_", "RAY_QUERY_", "hit_object", "hitObject", "traceRay", "reorderThread",
        "getCommittedHit", "getCandidateHit",
    ]),
    ("cooperative matrices", &["coop_mat", "coopLoad", "coopStore", "coopMultiplyAdd"]),
    ("`debugPrintf`", &["debugPrintf"]),
];

/// What a name is needed as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    Type,
    /// What can be called, as a type can.
    Function,
}

fn takes_derivatives(name: &str) -> bool {
    let stem = name.strip_suffix("Coarse").or(name.strip_suffix("Fine")).unwrap_or(name);
    matches!(stem, "dpdx" | "dpdy" | "fwidth")
        || matches!(name, "textureSample" | "textureSampleBias" | "textureSampleCompare")
}

impl Lowerer<'_, '_> {
    /// Refuses a name that is not declared.
    #[cold]
    pub(super) fn unknown<T>(&self, name: &str, role: Role) -> Outcome<T> {
        for (feature, starts) in UNSUPPORTED {
            if starts.iter().any(|start| name.starts_with(start)) {
                return unsupported(self.here(), feature);
            }
        }
        let noun = match role {
            Role::Value => "value",
            Role::Type => "type",
            Role::Function => "function",
        };
        if takes_derivatives(name) {
            fragment_only(self.here(), name)
        } else if builtin_names().any(|it| it == name) {
            self.refuse(format!("`{name}` is a function, where a {noun} is needed"))
        } else if Predeclared::named(name).is_some() {
            self.refuse(format!("`{name}` is a type, where a {noun} is needed"))
        } else {
            let hint = did_you_mean(name, self.names_for(role).iter().map(String::as_str));
            self.refuse(format!("unknown {noun} `{name}`{hint}"))
        }
    }

    /// The names that could stand here: the function's own, then the module's, and then WGSL's.
    fn names_for(&self, role: Role) -> Vec<String> {
        let (tree, here) = (self.tree, self.here().range().start);
        let mut names = Vec::new();
        if role == Role::Value {
            let visible = tree.scopes.iter().filter(|local| local.span.range().contains(&here));
            names.extend(visible.map(|local| tree[local.symbol].to_owned()));
        }
        for declaration in &tree.declarations {
            let suits = match declaration.kind {
                DeclarationKind::Value(_) => role == Role::Value,
                DeclarationKind::Function(_) => role == Role::Function,
                _ => role != Role::Value,
            };
            names.extend(declaration.name.filter(|_| suits).map(|it| tree[it.symbol].to_owned()));
        }
        if role == Role::Function {
            let mut builtins = Vec::from_iter(builtin_names().map(str::to_owned));
            builtins.sort();
            names.extend(builtins);
        }
        if role != Role::Value {
            names.extend(Predeclared::names());
        }
        names
    }
}
