//! Names that neither the module nor the compiler declares.

use super::Lowerer;
use super::builtins::is_builtin;
use super::types::Predeclared;
use crate::wgsl::{Outcome, fragment_only, unsupported};

/// How the names of each feature start. They are long enough to leave out a mistyped `Ray`.
#[rustfmt::skip]
const UNSUPPORTED: [(&str, &[&str]); 5] = [
    ("textures and samplers", &[
        "sampler", "texture_1d", "texture_2d", "texture_3d", "texture_cube", "texture_depth_",
        "texture_external", "texture_multisampled_", "texture_storage_", "textureAtomic",
        "textureDimensions", "textureGather", "textureLoad", "textureNum", "textureSample",
        "textureStore",
    ]),
    ("binding arrays", &["binding_array"]),
    ("ray tracing", &[
        "acceleration_structure", "ray_query", "rayQuery", "RayDesc", "RayIntersection",
        "RAY_FLAG_", "RAY_QUERY_", "hit_object", "hitObject", "traceRay", "reorderThread",
        "getCommittedHit", "getCandidateHit",
    ]),
    ("cooperative matrices", &["coop_mat", "coopLoad", "coopStore", "coopMultiplyAdd"]),
    ("`debugPrintf`", &["debugPrintf"]),
];

fn is_derivative(name: &str) -> bool {
    let stem = name.strip_suffix("Coarse").or(name.strip_suffix("Fine")).unwrap_or(name);
    matches!(stem, "dpdx" | "dpdy" | "fwidth")
}

impl Lowerer<'_, '_> {
    /// Refuses a name that is not declared as a `noun`.
    pub(super) fn unknown<T>(&self, name: &str, noun: &str) -> Outcome<T> {
        for (feature, starts) in UNSUPPORTED {
            if starts.iter().any(|start| name.starts_with(start)) {
                return unsupported(self.here(), feature);
            }
        }
        if is_derivative(name) {
            fragment_only(self.here(), name)
        } else if is_builtin(name) {
            self.refuse(format!("`{name}` is a function, where a {noun} is needed"))
        } else if Predeclared::named(name).is_some() {
            self.refuse(format!("`{name}` is a type, where a {noun} is needed"))
        } else {
            self.refuse(format!("unknown {noun} `{name}`"))
        }
    }
}
