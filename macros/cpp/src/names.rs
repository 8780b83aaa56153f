//! The C++ identifier of each definition, and the enums that they make up.

use std::ops::Deref;

use attrium_codegen::Analysis;
use attrium_codegen::diagnostic::{Code, Diagnostic, Severity};
use attrium_codegen::model::{Item, Registry, ScopeId, Ty, TypeId};
use attrium_engine::tables::{Columns, IntType, Namespace, root};

// Users' code spells the identifiers that these three lists decide, so none may change.

/// Those of C++23.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class compl concept const consteval constexpr constinit const_cast \
    continue co_await co_return co_yield decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename union unsigned using \
    virtual void volatile wchar_t while xor xor_eq";

/// Those of the C library, of GCC's default dialect, of common builds and of `<windows.h>`.
const MACROS: &str = "assert errno offsetof stderr stdin stdout math_errhandling BUFSIZ DOMAIN EOF \
    INFINITY NAN NULL OVERFLOW UNDERFLOW WEOF NFDBITS WCONTINUED WEXITED WNOHANG WNOWAIT WSTOPPED \
    WUNTRACED environ i386 linux mips sparc sun typeof unix DEBUG NDEBUG UNICODE WIN32 WIN64 WINNT \
    cdecl far hyper interface near pascal small ABSOLUTE CALLBACK CONST DELETE DIFFERENCE ERROR \
    FALSE FAR IGNORE IN INFINITE NEAR OPAQUE OPTIONAL OUT PURE RELATIVE STRICT THIS TRANSPARENT \
    TRUE UNALIGNED VOID WINAPI";

/// The macros of `<cerrno>`, which `<string>` includes.
const ERROR_NUMBERS: &str = "E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EADV EAFNOSUPPORT EAGAIN \
    EALREADY EBADE EBADF EBADFD EBADMSG EBADR EBADRQC EBADSLT EBFONT EBUSY ECANCELED ECHILD ECHRNG \
    ECOMM ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDEADLOCK EDESTADDRREQ EDOM EDOTDOT EDQUOT \
    EEXIST EFAULT EFBIG EHOSTDOWN EHOSTUNREACH EHWPOISON EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO \
    EISCONN EISDIR EISNAM EKEYEXPIRED EKEYREJECTED EKEYREVOKED EL2HLT EL2NSYNC EL3HLT EL3RST \
    ELIBACC ELIBBAD ELIBEXEC ELIBMAX ELIBSCN ELNRNG ELOOP EMEDIUMTYPE EMFILE EMLINK EMSGSIZE \
    EMULTIHOP ENAMETOOLONG ENAVAIL ENETDOWN ENETRESET ENETUNREACH ENFILE ENOANO ENOBUFS ENOCSI \
    ENODATA ENODEV ENOENT ENOEXEC ENOKEY ENOLCK ENOLINK ENOMEDIUM ENOMEM ENOMSG ENONET ENOPKG \
    ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTBLK ENOTCONN ENOTDIR ENOTEMPTY ENOTNAM \
    ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENOTUNIQ ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM \
    EPFNOSUPPORT EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE EREMCHG EREMOTE EREMOTEIO ERESTART \
    ERFKILL EROFS ESHUTDOWN ESOCKTNOSUPPORT ESPIPE ESRCH ESRMNT ESTALE ESTRPIPE ETIME ETIMEDOUT \
    ETOOMANYREFS ETXTBSY EUCLEAN EUNATCH EUSERS EWOULDBLOCK EXDEV EXFULL";

/// `edit` and the methods for command lines are not among them. Each gives way to a scope of its name.
const CONFIG_METHODS: &str = "apply apply_env apply_preset covers fingerprint for_each \
    for_target get is_set merge set set_default set_text set_value steps target unset validate \
    value values_eq values_fingerprint warnings";

fn is_among(ident: &str, words: &str) -> bool {
    words.split(' ').any(|word| word == ident)
}

pub(crate) fn is_reserved(ident: &str) -> bool {
    is_among(ident, KEYWORDS) || is_among(ident, MACROS) || is_among(ident, ERROR_NUMBERS)
}

/// Whether the generated code, within the registry's namespace, means something else by `ident`.
fn is_taken(ident: &str) -> bool {
    ident == "std" || ident == "attrium" || ident.starts_with("attrium_")
}

/// The enumerator of `item`, which for an attribute is also its key.
pub fn constant(analysis: &Analysis, item: Item) -> String {
    Names::new(analysis, "").constant(item)
}

/// A registry, as C++ names it.
pub(super) struct Names<'c> {
    pub(super) analysis: &'c Analysis,
    namespace: &'c str,
}

impl Deref for Names<'_> {
    type Target = Registry;

    fn deref(&self) -> &Registry {
        &self.analysis.registry
    }
}

/// A generated enum.
pub(super) struct Enum {
    pub(super) ident: String,
    /// What the names of its tables start with.
    pub(super) prefix: String,
    pub(super) doc: String,
    /// Unless it is one that every registry has.
    pub(super) ty: Option<TypeId>,
    pub(super) members: Vec<Item>,
    pub(super) names: Namespace,
    pub(super) columns: Option<Columns>,
}

impl<'c> Names<'c> {
    pub(super) fn new(analysis: &'c Analysis, namespace: &'c str) -> Self {
        Self { analysis, namespace }
    }

    /// Its Rust identifier, less any `_` that was added to make that legal.
    pub(super) fn bare(&self, item: Item) -> &str {
        self.analysis
            .identifiers
            .ident(item)
            .expect("only what has an identifier is declared")
            .trim_matches('_')
    }

    /// The enumerator of `item`, which for an attribute is also its key.
    pub(super) fn constant(&self, item: Item) -> String {
        format!("k{}", self.bare(item))
    }

    /// The identifier of a type or a scope.
    pub(super) fn declared(&self, item: Item) -> String {
        let bare = self.bare(item);
        if bare.starts_with(|c: char| c.is_ascii_digit()) {
            format!("_{bare}")
        } else if is_reserved(bare) {
            format!("{bare}_")
        } else {
            bare.into()
        }
    }

    /// A name of the registry's namespace, in a form that nothing can hide.
    pub(super) fn qualified(&self, ident: &str) -> String {
        format!("::{}::{ident}", self.namespace)
    }

    pub(super) fn type_path(&self, ty: TypeId) -> String {
        self.qualified(&self.declared(Item::Type(ty)))
    }

    pub(super) fn store_path(&self, scope: ScopeId) -> String {
        self.qualified(&self.declared(Item::Scope(scope))) + "::Attrs"
    }

    /// The name of one of a scope's tables.
    pub(super) fn scope_table(&self, scope: ScopeId, table: &str) -> String {
        let digit_guard = if self.declared(Item::Scope(scope)).starts_with('_') { "_" } else { "" };
        format!("{digit_guard}{}_{table}", self.bare(Item::Scope(scope)))
    }

    /// The type that `get` gives.
    pub(super) fn value_type(&self, ty: Ty) -> String {
        let list = |item| format!("attrium::List<{}>", self.value_type(item));
        match ty {
            Ty::Bool | Ty::Error => "bool".into(),
            Ty::Int(int) => integer_type(int),
            Ty::String => "std::string_view".into(),
            Ty::Member(ty) => self.type_path(ty),
            Ty::Set(ty) => format!("attrium::Set<{}>", self.type_path(ty)),
            Ty::Ints(int) => list(Ty::Int(int)),
            Ty::Strings => list(Ty::String),
            Ty::Members(ty) => list(Ty::Member(ty)),
        }
    }

    /// Those that the registry defines, in the order of their ids, and then those that all have.
    pub(super) fn enums(&self) -> Vec<Enum> {
        let tables = &self.analysis.tables;
        let columns = tables.get(root::COLUMNS);
        let mut enums = Vec::new();
        for (id, ty) in self.types.entries() {
            let definer = self.definer(id);
            enums.push(Enum {
                ident: self.declared(Item::Type(id)),
                prefix: self.constant(Item::Type(id)),
                doc: ty.header.doc.clone(),
                ty: Some(id),
                members: self.members(id).iter().map(|&it| Item::Member(definer, it)).collect(),
                names: tables.ty(id.0).members,
                columns: tables.ty(id.0).columns,
            });
        }
        let mut add = |ident: &str, doc: &str, members, names, columns| {
            // A registry with no presets may have its own type of that name.
            let is_free = enums.iter().all(|other| other.ident != ident);
            let ident = if is_free { ident.into() } else { format!("attrium_{ident}") };
            let (prefix, names) = (format!("k{ident}"), tables.get(names));
            enums.push(Enum { ident, prefix, doc: doc.into(), ty: None, members, names, columns });
        };
        let attributes = items(self.attributes.ids(), Item::Attribute);
        add("Attr", "Every attribute.", attributes, root::ATTRIBUTE_NAMES, columns.attributes);
        let targets = items(self.selectable_targets(), Item::Target);
        add(
            "Target",
            "The targets that can be selected.",
            targets,
            root::TARGET_NAMES,
            columns.targets,
        );
        let presets = items(self.presets.ids(), Item::Preset);
        add("Preset", "Every preset.", presets, root::PRESET_NAMES, None);
        let passes = items(self.passes.ids(), Item::Pass);
        add("Pass", "Every pass.", passes, root::PASS_NAMES, columns.passes);
        let pipelines = items(self.runnable_pipelines(), Item::Pipeline);
        add("Pipeline", "The pipelines that can be run.", pipelines, root::PIPELINE_NAMES, None);
        enums
    }

    /// Rust's identifiers are distinct, so only the generated code's own can be in the way.
    pub(super) fn collisions(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (id, scope) in self.scopes.entries() {
            let (name, ident) = (&scope.header.name, self.declared(Item::Scope(id)));
            let why = if is_taken(&ident) {
                "which the generated code uses"
            } else if !scope.holds_columns && is_among(&ident, CONFIG_METHODS) {
                "which is a method of `Config`"
            } else {
                continue;
            };
            let mut error = Diagnostic::new(
                Severity::Error,
                Code::IdentifierCollision,
                Some(name.clone()),
                Some(scope.header.ident_source().place),
                format!("scope `{name}` would be `{ident}` in C++, {why}"),
            );
            error.help(&format!("give `{name}` another with `ident = \"...\"`"));
            errors.push(error);
        }
        errors
    }
}

fn items<I>(ids: impl Iterator<Item = I>, item: fn(I) -> Item) -> Vec<Item> {
    ids.map(item).collect()
}

fn integer_type(int: IntType) -> String {
    let (sign, bits) = int.name().split_at(1);
    format!("std::{}int{bits}_t", if sign == "u" { "u" } else { "" })
}
