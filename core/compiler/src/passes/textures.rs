//! What three passes do to the instructions on textures.
//!
//! WGSL lets a load out of bounds give any texel of the texture, so its address is clamped. A store
//! out of bounds must write nothing, so it goes in an `if`. Each function here recognises its own
//! work, and leaves that as it is.

use attrium_defs::{Opcode, TextureTerm as Term, texel};
use smallvec::SmallVec;

use crate::ir::{
    Builder, InstructionId, Module, Number, Operand, Position, Scalar, Texels, Texture,
};

/// An instruction on a texture.
#[derive(Clone, Copy)]
struct Site {
    id: InstructionId,
    opcode: Opcode,
    handle: Operand,
    texture: Texture,
}

impl Site {
    fn of(module: &Module, id: InstructionId) -> Self {
        let (opcode, operands) = (module[id].opcode, module[id].operands());
        let (at, texture) = module.texture_among(operands).expect("the validator saw a texture");
        Self { id, opcode, handle: operands[at], texture }
    }

    /// The position and the value of an operand, if the instruction has it.
    fn operand(self, module: &Module, term: Term) -> Option<(usize, Operand)> {
        let at = self.texture.terms(self.opcode).position(|it| it == term)?;
        Some((at, *module[self.id].operands.get(at)?))
    }

    fn query(self, b: &mut Builder<'_>, opcode: Opcode, operands: &[Operand]) -> Operand {
        let ty = self.texture.result(opcode, &b.module.types).expect("a query has a result");
        b.typed(opcode, operands, ty)
    }
}

/// The operands that must be in bounds, each with the query that gives its bound. A level comes
/// before the address, since the size depends on it.
const BOUNDED: [(Term, Opcode); 5] = [
    (Term::Level, Opcode::TextureLevels),
    (Term::OptionalLevel, Opcode::TextureLevels),
    (Term::Layer, Opcode::TextureLayers),
    (Term::Sample, Opcode::TextureSamples),
    (Term::Address, Opcode::TextureSize),
];

/// For `clamp-indices`. Sampling needs nothing, since Vulkan clamps its layer and its level.
pub(super) fn keep_in_bounds(module: &mut Module) {
    use Opcode::{TextureLoad, TextureSize, TextureStore};
    for id in module.instructions_where(|it| matches!(it, TextureLoad | TextureSize | TextureStore))
    {
        let site = Site::of(module, id);
        for (term, query) in BOUNDED {
            let Some((at, index)) = site.operand(module, term) else { continue };
            let mut asked = SmallVec::<[_; 2]>::from_slice(&[site.handle]);
            if term == Term::Address {
                asked.extend(site.operand(module, Term::Level).map(|(_, level)| level));
            }
            let is_bound = |bound| module.produced_by(bound, query) == Some(&asked[..]);
            if is_zero(module, index)
                || is_clamped(module, index, is_bound)
                || is_guarded(module, id, index, is_bound)
            {
                continue;
            }
            let mut b = Builder::before(module, id);
            let (mut index, bound) =
                (b.convert(index, Scalar::U32), site.query(&mut b, query, &asked));
            if site.opcode == TextureStore {
                guard(&mut b, id, index, bound);
            } else {
                let last = b.op_int(Opcode::Sub, bound, 1);
                index = b.op(Opcode::Min, [index, last]);
            }
            module.set_operand(id, at, index);
        }
    }
}

/// Every texture has a first texel, level, layer and sample.
fn is_zero(module: &Module, index: Operand) -> bool {
    module.numbers(index).is_some_and(|numbers| numbers.iter().all(|&it| it == Number::Int(0)))
}

/// Whether `index` is `min(_, bound - 1)`.
fn is_clamped(module: &Module, index: Operand, is_bound: impl Fn(Operand) -> bool) -> bool {
    let Some(&[_, last]) = module.produced_by(index, Opcode::Min) else { return false };
    let Some(&[bound, one]) = module.produced_by(last, Opcode::Sub) else { return false };
    is_bound(bound)
        && module.numbers(one).is_some_and(|it| it.iter().all(|&it| it == Number::Int(1)))
}

/// Whether an instruction runs only if `index < bound`. There is one `if` for an address, and
/// another for a layer.
fn is_guarded(
    module: &Module,
    id: InstructionId,
    index: Operand,
    is_bound: impl Fn(Operand) -> bool,
) -> bool {
    let inner = std::iter::once(id).chain(module.ancestors(id));
    inner.zip(module.ancestors(id)).take(2).any(|(inner, outer)| {
        let outer = &module[outer];
        if outer.opcode != Opcode::If || module[inner].parent != Some(outer.blocks[0]) {
            return false;
        }
        let test = module.produced_by(outer.operands[0], Opcode::All).unwrap_or(&outer.operands)[0];
        matches!(module.produced_by(test, Opcode::Lt), Some(&[left, bound]) if left == index && is_bound(bound))
    })
}

fn guard(b: &mut Builder<'_>, store: InstructionId, index: Operand, bound: Operand) {
    let mut is_within = b.op(Opcode::Lt, [index, bound]);
    if b.shape(is_within).0 > 1 {
        is_within = b.op(Opcode::All, [is_within]);
    }
    let statement = b.effect(Opcode::If, [is_within]);
    let blocks = [(); 2].map(|()| b.module.add_block(statement));
    b.module.move_to(store, Position::End(blocks[0]));
    for block in blocks {
        b.within(block, |b| b.effect(Opcode::ExitIf, []));
    }
}

/// For `guard-arithmetic`. WGSL stores the nearest integer that a channel can hold, where Vulkan
/// leaves the result undefined.
pub(super) fn saturate_texels(module: &mut Module) {
    for id in module.instructions_where(|opcode| opcode == Opcode::TextureStore) {
        let site = Site::of(module, id);
        let (Texels::Storage(format, _), scalar) = (site.texture.texels, site.texture.scalar())
        else {
            continue;
        };
        let bits = format.attrs().get(texel::CHANNEL_BITS);
        let Some((at, mut value)) = site.operand(module, Term::Texel) else { continue };
        if scalar.is_float() || bits[0] == 32 {
            continue;
        }
        let mut b = Builder::before(module, id);
        // The channels that the format lacks are not stored, so any bound will do for them.
        let greatest = [0, 1, 2, 3].map(|channel| {
            let bits = bits.get(channel).unwrap_or(&bits[0]) - u8::from(scalar.is_signed());
            (1_u64 << bits) - 1
        });
        let mut bound = |numbers: [u64; 4]| {
            let parts = numbers.map(|it| b.module.scalar_constant(scalar, it).into());
            b.gather(&parts)
        };
        let (high, low) = (bound(greatest), bound(greatest.map(|it| !it)));
        let within = |value, opcode, bound| {
            b.module.produced_by(value, opcode).filter(|it| it[1] == bound).map(|it| it[0])
        };
        let is_saturated = within(value, Opcode::Min, high)
            .is_some_and(|inner| !scalar.is_signed() || within(inner, Opcode::Max, low).is_some());
        if is_saturated {
            continue;
        }
        if scalar.is_signed() {
            value = b.op(Opcode::Max, [value, low]);
        }
        let value = b.op(Opcode::Min, [value, high]);
        module.set_operand(id, at, value);
    }
}

/// For `expand-builtins`: `texture_sample_base`, as a sample at a point that has been clamped.
pub(super) fn sample_base(b: &mut Builder<'_>, [handle, sampler, point]: [Operand; 3]) -> Operand {
    let types = &b.module.types;
    let (size, texel) = (types.shaped(2, Scalar::U32), types.shaped(4, Scalar::F32));
    let size = b.typed(Opcode::TextureSize, [handle], size);
    let size = b.convert(size, Scalar::F32);
    let half = b.module.splat_constant(2, Scalar::F32, Number::Float(0.5)).into();
    let (low, one) = (b.op(Opcode::Div, [half, size]), b.int_like(half, 1));
    let high = b.op(Opcode::Sub, [one, low]);
    let point = b.op(Opcode::Clamp, [point, low, high]);
    let level = b.module.scalar_constant(Scalar::F32, 0).into();
    b.typed(Opcode::TextureSampleLevel, [handle, sampler, point, level], texel)
}
