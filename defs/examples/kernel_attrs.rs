//! Configures one kernel for each target from its `.kernel_attr` lines, and writes them back.
//!
//! ```sh
//! cargo run -p attrium-defs --example kernel_attrs
//! ```

use attrium::{Error, Value};
use attrium_defs::{Target, device, kernel};

const ASSEMBLY: &str = r#"
.kernel "blur"
.kernel_attr Target="cm"
.kernel_attr SimdSize=8
.kernel_attr SLMSize=48
.kernel_attr NoBarrier
"#;

fn configure(target: Target) -> Result<kernel::Attrs, Error> {
    let device = device::Attrs::for_target(target);
    let mut kernel = kernel::Attrs::for_target(target);
    for item in ASSEMBLY.lines().filter_map(|line| line.strip_prefix(".kernel_attr")) {
        kernel.apply(item)?;
    }
    if let Some(&most) = device.get(device::GRF_COUNTS).iter().max() {
        kernel.set(kernel::NUM_GRF, i32::from(most))?;
    }
    kernel.validate(&device).map(|()| kernel)
}

fn main() {
    for &target in Target::ALL {
        println!("// {target}");
        match configure(target) {
            Ok(kernel) => kernel.iter_set().for_each(|(attr, value)| match value {
                Value::Bool(true) => println!(".kernel_attr {attr}"),
                value => println!(".kernel_attr {attr}={value}"),
            }),
            Err(error) => println!("// refused: {error}"),
        }
    }
}
