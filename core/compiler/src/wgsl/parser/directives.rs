//! `enable`, `requires` and `diagnostic`, and attributes.

use super::Parser;
use crate::wgsl::ast::{Attribute, Filter};
use crate::wgsl::lexer::{Keyword, Kind};
use crate::wgsl::{Outcome, invalid, unsupported};
use crate::{Diagnostic, Severity, Span};

/// What these bring beyond compute shaders is "not supported" where it is used.
const ENABLE_EXTENSIONS: [&str; 17] = [
    "f16",
    "subgroups",
    "clip_distances",
    "dual_source_blending",
    "primitive_index",
    "draw_index",
    "wgpu_f64",
    "wgpu_int16",
    "wgpu_binding_array",
    "wgpu_cooperative_matrix",
    "wgpu_debug_printf",
    "wgpu_mesh_shader",
    "wgpu_per_vertex",
    "wgpu_ray_query",
    "wgpu_ray_query_vertex_return",
    "wgpu_ray_tracing_invocation_reorder",
    "wgpu_ray_tracing_pipeline",
];

const LANGUAGE_EXTENSIONS: [&str; 13] = [
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

const UNSUPPORTED_EXTENSIONS: [&str; 3] =
    ["atomic_vec2u_min_max", "buffer_view", "subgroup_size_control"];

/// The rules that `diagnostic` has named for one piece of text, each with its severity.
pub(super) type Rules<'s> = Vec<([&'s str; 2], &'s str)>;

impl<'s> Parser<'s> {
    pub(super) fn directives(&mut self) -> Outcome {
        let mut rules = Rules::new();
        loop {
            if self.eat_keyword(Keyword::Enable) {
                self.extensions("enable", &ENABLE_EXTENSIONS)?;
            } else if self.eat_keyword(Keyword::Requires) {
                self.extensions("requires", &LANGUAGE_EXTENSIONS)?;
            } else if self.eat_keyword(Keyword::Diagnostic) {
                self.diagnostic(&mut rules)?;
                self.expect(b';')?;
            } else {
                self.add_filter(&rules, (0..self.source.len()).into());
                return Ok(());
            }
        }
    }

    fn text_of_word(&mut self) -> Outcome<(&'s str, Span)> {
        self.word().map(|name| (self.tree.symbols[name.symbol.0 as usize], name.span))
    }

    fn extensions(&mut self, directive: &str, known: &[&str]) -> Outcome {
        if self.peek() == Kind::Sign(b';') {
            return self.expected("the name of an extension");
        }
        self.separated(Kind::Sign(b';'), ';', |this| match this.text_of_word()? {
            (name, span) if UNSUPPORTED_EXTENSIONS.contains(&name) => {
                unsupported(span, format!("the extension `{name}`"))
            }
            (name, span) if !known.contains(&name) => {
                invalid(span, format!("`{name}` is no extension that `{directive}` can name"))
            }
            (name, _) => {
                if !this.tree.enabled.contains(&name) {
                    this.tree.enabled.push(name);
                }
                Ok(())
            }
        })
    }

    /// What follows the word `diagnostic`.
    fn diagnostic(&mut self, rules: &mut Rules<'s>) -> Outcome {
        self.expect(b'(')?;
        let (severity, span) = self.text_of_word()?;
        if !["error", "warning", "info", "off"].contains(&severity) {
            return invalid(
                span,
                format!("a severity is `error`, `warning`, `info` or `off`, not `{severity}`"),
            );
        }
        self.expect(b',')?;
        let (first, span) = self.text_of_word()?;
        let rule = [first, if self.eat_sign(b'.') { self.text_of_word()?.0 } else { "" }];
        if rule[1].is_empty() && !["derivative_uniformity", "subgroup_uniformity"].contains(&first)
        {
            self.tree
                .warnings
                .push(Diagnostic::warning(format!("WGSL has no rule `{first}`")).at(span));
        }
        match rules.iter().find(|(other, _)| *other == rule) {
            Some((_, other)) if *other != severity => {
                return invalid(span, format!("this rule has the severity `{other}` here already"));
            }
            Some(_) => {}
            None => rules.push((rule, severity)),
        }
        self.eat_sign(b',');
        self.expect(b')')
    }

    /// Compute shaders have no derivatives, so only one rule matters.
    pub(super) fn add_filter(&mut self, rules: &Rules<'_>, span: Span) {
        for &(_, severity) in rules.iter().filter(|(rule, _)| *rule == ["subgroup_uniformity", ""])
        {
            let severity = match severity {
                "error" => Some(Severity::Error),
                "off" => None,
                _ => Some(Severity::Warning),
            };
            self.tree.filters.push(Filter { span, severity });
        }
    }

    /// It adds each `@diagnostic` to `rules`, and refuses one if there are none to add to.
    pub(super) fn attributes(
        &mut self,
        mut rules: Option<&mut Rules<'s>>,
    ) -> Outcome<Vec<Attribute>> {
        let mut attributes = Vec::<Attribute>::new();
        while self.eat_sign(b'@') {
            if self.peek() == Kind::Keyword(Keyword::Diagnostic) {
                let Some(rules) = &mut rules else {
                    return invalid(
                        self.span(),
                        "`@diagnostic` belongs on a function or a statement",
                    );
                };
                self.at += 1;
                self.diagnostic(rules)?;
                continue;
            }
            let name = self.word()?;
            if attributes.iter().any(|it| it.name.symbol == name.symbol) {
                return invalid(
                    name.span,
                    format!("`@{}` is given twice", &self.tree[name.symbol]),
                );
            }
            let used = self.tree.uses.len();
            let arguments = if self.eat_sign(b'(') {
                self.list(Kind::Sign(b')'), ')')?
            } else {
                Default::default()
            };
            // The arguments of these are words of their own, which no declaration can hide.
            if ["builtin", "interpolate"].contains(&&self.tree[name.symbol]) {
                self.tree.uses.truncate(used);
            }
            attributes.push(Attribute { name, arguments });
        }
        Ok(attributes)
    }

    /// Runs `parse` under the `@diagnostic` attributes that come first, if any do.
    pub(super) fn filtered<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.peek() != Kind::Sign(b'@') {
            return parse(self);
        }
        let (start, mut rules) = (self.span(), Rules::new());
        if let Some(other) = self.attributes(Some(&mut rules))?.first() {
            return invalid(other.name.span, "a statement takes no attribute but `@diagnostic`");
        }
        use Keyword::{For, If, Loop, Switch, While};
        if !matches!(
            self.peek(),
            Kind::Sign(b'{') | Kind::Keyword(For | If | Loop | Switch | While)
        ) {
            return self.expected("a block, or a statement that has one");
        }
        let parsed = parse(self)?;
        self.add_filter(&rules, self.since(start));
        Ok(parsed)
    }
}
