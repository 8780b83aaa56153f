//! The most memory that a compilation holds at once: divan's "max alloc". Counting slows it down,
//! so the times are in another benchmark.

mod kernels;

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

#[divan::bench(args = kernels::GENERATED, sample_count = 3)]
fn attrium(bencher: divan::Bencher, name: &str) {
    let source = kernels::source(name);
    bencher.bench(|| kernels::compile(&source));
}
