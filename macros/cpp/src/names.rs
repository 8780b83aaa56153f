//! The C++ identifier of each definition, and the enums that they make up.

use std::ops::Deref;

use attrium_codegen::Analysis;
use attrium_codegen::model::{AttributeId, Item, Registry, ScopeId, Ty, TypeId};
use attrium_engine::tables::{Columns, IntType, Namespace, root};

use crate::options::{NameStyle, is_identifier};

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

pub(crate) fn is_among(ident: &str, words: &str) -> bool {
    words.split(' ').any(|word| word == ident)
}

pub(crate) fn is_keyword(ident: &str) -> bool {
    is_among(ident, KEYWORDS)
}

pub(crate) fn is_reserved(ident: &str) -> bool {
    is_keyword(ident) || is_among(ident, MACROS) || is_among(ident, ERROR_NUMBERS)
}

/// An identifier of Rust, less any `_` that made it legal there, and with any that C++ needs.
fn legal(ident: &str) -> String {
    let bare = ident.trim_matches('_');
    if bare.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{bare}")
    } else if is_reserved(bare) {
        format!("{bare}_")
    } else {
        bare.into()
    }
}

/// The enumerator of `item`, which for an attribute is also its key.
pub fn constant(analysis: &Analysis, item: Item) -> String {
    Names::new(analysis, "", NameStyle::Prefixed).constant(item)
}

/// A registry, as C++ names it.
pub(super) struct Names<'c> {
    pub(super) analysis: &'c Analysis,
    pub(super) namespace: &'c str,
    style: NameStyle,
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
    pub(super) fn new(analysis: &'c Analysis, namespace: &'c str, style: NameStyle) -> Self {
        Self { analysis, namespace, style }
    }

    /// Its Rust identifier, less any `_` that was added to make that legal.
    fn bare(&self, item: Item) -> &str {
        self.analysis
            .identifiers
            .ident(item)
            .expect("only what has an identifier is declared")
            .trim_matches('_')
    }

    /// `text`, if names are verbatim and C++ lets a program use that one.
    fn verbatim(&self, text: &str) -> Option<String> {
        let is_for_compilers = matches!(text.as_bytes(), [b'_', b'A'..=b'Z' | b'_', ..]);
        let is_usable = || is_identifier(text) && !is_for_compilers && !is_reserved(text);
        (self.style == NameStyle::Verbatim && is_usable()).then(|| text.into())
    }

    /// The enumerator of `item`, which for an attribute is also its key.
    pub(super) fn constant(&self, item: Item) -> String {
        let written = self.header(item).ident_source().value;
        // The namespace of a scope needs these for itself.
        let is_taken = matches!(item, Item::Attribute(_))
            && (written == "Attr" || written == "Attrs" || written.starts_with("attrium_"));
        let verbatim = self.verbatim(written).filter(|_| !is_taken);
        verbatim.unwrap_or_else(|| format!("k{}", self.bare(item)))
    }

    /// The identifier of a type or a scope.
    pub(super) fn declared(&self, item: Item) -> String {
        let verbatim = self.verbatim(self.header(item).ident_source().value);
        verbatim.unwrap_or_else(|| legal(self.bare(item)))
    }

    pub(super) fn plain_struct(&self, scope: ScopeId) -> Option<String> {
        let (written, ident) = (
            self.scopes[scope].plain_struct.as_ref()?,
            self.analysis.identifiers.plain_struct(scope)?,
        );
        Some(self.verbatim(&written.value).unwrap_or_else(|| legal(ident)))
    }

    /// An attribute's getter, and its field in a plain struct.
    pub(super) fn field(&self, attribute: AttributeId) -> String {
        legal(&self.analysis.identifiers.field(attribute))
    }

    /// What the names of a type's tables start with.
    pub(super) fn type_prefix(&self, ty: TypeId) -> String {
        format!("k{}", self.bare(Item::Type(ty)))
    }

    /// What holds the value of a frozen constant. It goes by number, so no symbol has its name.
    pub(super) fn constant_value(&self, attribute: AttributeId) -> String {
        format!("attrium_constant{}", attribute.0)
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

    /// The struct that tells the interface about a scope.
    pub(super) fn traits_path(&self, scope: ScopeId) -> String {
        self.qualified(&format!("attrium_tables::{}", self.scope_table(scope, "traits")))
    }

    /// Those traits, and then the stores that the scope is within, nearest first.
    pub(super) fn traits_and_outers(&self, scope: ScopeId) -> String {
        let mut arguments = vec![self.traits_path(scope)];
        for outer in self.scope_chain(scope).skip(1) {
            arguments.push(format!("::attrium::Store<{}>", self.traits_path(outer)));
        }
        arguments.join(", ")
    }

    /// The name of one of a scope's tables.
    pub(super) fn scope_table(&self, scope: ScopeId, table: &str) -> String {
        format!("attrium_{}_{table}", self.bare(Item::Scope(scope)))
    }

    /// The type that `get` gives.
    pub(super) fn value_type(&self, ty: Ty) -> String {
        let list = |item| format!("::attrium::List<{}>", self.value_type(item));
        match ty {
            Ty::Bool | Ty::Error => "bool".into(),
            Ty::Int(int) => integer_type(int),
            Ty::String => "::std::string_view".into(),
            Ty::Member(ty) => self.type_path(ty),
            Ty::Set(ty) => format!("::attrium::Set<{}>", self.type_path(ty)),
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
                prefix: self.type_prefix(id),
                doc: ty.header.doc.clone(),
                ty: Some(id),
                members: self.members(id).iter().map(|&it| Item::Member(definer, it)).collect(),
                names: tables.ty(id.0).members,
                columns: tables.ty(id.0).columns,
            });
        }
        let mut add = |ident: &str, doc: &str, members, names, columns| {
            // A registry with no presets may have its own type of that name.
            let prefix = format!("k{ident}");
            let is_free = enums.iter().all(|other| other.ident != ident && other.prefix != prefix)
                && self.scopes.ids().all(|id| self.plain_struct(id).is_none_or(|it| it != ident))
                && self.scopes.ids().all(|id| self.declared(Item::Scope(id)) != ident);
            let ident: String = if is_free { ident.into() } else { format!("attrium_{ident}") };
            let (prefix, names) = (if is_free { prefix } else { ident.clone() }, tables.get(names));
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
}

fn items<I>(ids: impl Iterator<Item = I>, item: fn(I) -> Item) -> Vec<Item> {
    ids.map(item).collect()
}

fn integer_type(int: IntType) -> String {
    let (sign, bits) = int.name().split_at(1);
    format!("::std::{}int{bits}_t", if sign == "u" { "u" } else { "" })
}
