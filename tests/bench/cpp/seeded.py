"""Tables of flags of any size, the same on every run."""

import random
from collections.abc import Iterator

PREFIXES = ["", "", "", "Enable", "Enable", "Disable", "Force", "Dump", "EnableLegacy", "ShaderDumpEnable"]
SUFFIXES = ["", "", "", "", "Threshold", "Pass", "Size", "Heuristic", "ForDebugging", "InstructionLimit"]
WORDS = [
    "Loop", "Sink", "Code", "Vector", "Scalar", "Spill", "Load", "Store", "Merge", "Atomic", "Barrier",
    "Const", "Alias", "Inline", "Unroll", "Remat", "Sched", "Pixel", "Shader", "Stack", "Call", "Bank",
    "Conflict", "Payload", "Sampler", "Coalescing", "Emulation", "Scratch", "Pressure", "Prefetch",
]  # fmt: skip


def names(count: int) -> list[str]:
    """Names of 5 to 60 bytes that share long prefixes and suffixes, as a compiler's flags do."""
    rng = random.Random(count)
    found: dict[str, None] = {}
    while len(found) < count:
        words = rng.choices(WORDS, k=rng.randint(1, 4))
        name = "".join([rng.choice(PREFIXES), *words, rng.choice(SUFFIXES)])
        if 5 <= len(name) <= 60:
            found[name] = None
    return list(found)


def flags(count: int) -> Iterator[tuple[str, str, str]]:
    """The C type, name and default of each: mostly bools, and a few strings."""
    for at, name in enumerate(names(count)):
        if at % 40 == 0:
            yield "const char*", name, '""'
        elif at % 40 < 12:
            yield "uint32_t", name, str(at)
        else:
            yield "bool", name, "true" if at % 5 == 0 else "false"
