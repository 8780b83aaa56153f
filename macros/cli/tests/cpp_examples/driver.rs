//! `examples/cpp-driver`.

use std::fs;
use std::process::Command;

use expect_test::expect;

use crate::tools::{ATTRIUM, WARNINGS, checkout, output_of};

#[test]
#[ignore = "needs CMake and a C++ compiler"]
fn the_driver_builds_and_runs() {
    let (source, build) = (checkout().join("examples/cpp-driver"), tempfile::tempdir().unwrap());
    let build = build.path();
    output_of(Command::new("cmake").arg("-S").arg(&source).arg("-B").arg(build).args([
        format!("-DATTRIUM_EXECUTABLE={ATTRIUM}"),
        format!("-DCMAKE_CXX_FLAGS={WARNINGS}"),
    ]));
    output_of(Command::new("cmake").arg("--build").arg(build));

    fs::copy(source.join("blur.visaasm"), build.join("blur.visaasm")).unwrap();
    fs::write(build.join("bad.visaasm"), ".kernel_attr AsmName=a\n.kernel_attr SimdSize=7\n")
        .unwrap();
    let mut transcript = String::new();
    for arguments in [
        "dg2 blur.visaasm",
        "pvc blur.visaasm",
        "dg2 bad.visaasm",
        "dg2 blur.visaasm Frobnicate",
        "dg2 missing.visaasm",
        "dg3 blur.visaasm",
    ] {
        let mut driver = Command::new(build.join("driver"));
        let output = driver.args(arguments.split(' ')).current_dir(build).output().unwrap();
        let [errors, out] = [output.stderr, output.stdout].map(|it| String::from_utf8(it).unwrap());
        // The passes are comments, and change with `defs/`.
        let out = String::from_iter(out.split_inclusive('\n').filter(|it| !it.starts_with("//")));
        transcript += &format!("$ driver {arguments}\n{errors}{out}{}\n", output.status);
    }
    expect![[r#"
        $ driver dg2 blur.visaasm
        .kernel_attr NoBarrier
        .kernel_attr Target="cm"
        .kernel_attr SLMSize=64
        .kernel_attr SimdSize=8
        .kernel_attr NumGRF=256
        exit status: 0
        $ driver pvc blur.visaasm
        driver: error: rule `simd-width-offered` is broken: The device does not run threads of that width. (SimdSize = 8, SimdWidths = [16, 32])
        exit status: 1
        $ driver dg2 bad.visaasm
        bad.visaasm:1: warning: `AsmName` is a deprecated name for `OutputAsmPath`
        bad.visaasm:2: error: `SimdSize` must be one of 0, 8, 16, 32, not `7`
        exit status: 1
        $ driver dg2 blur.visaasm Frobnicate
        driver: error: unknown attribute `Frobnicate`
        exit status: 1
        $ driver dg2 missing.visaasm
        missing.visaasm: error: it can't be read
        exit status: 1
        $ driver dg3 blur.visaasm
        usage: driver TARGET FILE [ATTRIBUTES]
        targets: tgllp dg2 pvc xe2 vulkan
        exit status: 1
    "#]].assert_eq(&transcript);

    let tuned = |text| {
        let mut driver = Command::new(build.join("driver"));
        output_of(driver.args(["dg2", "blur.visaasm", text]).current_dir(build))
    };
    let (native, widened) = (tuned("+int8"), tuned("-int8, NumGRF=128"));
    assert!(!native.contains("widen-int8") && native.contains("{Allow8BitIntegers}"), "{native}");
    assert!(widened.contains("widen-int8") && widened.contains("properties: {}"), "{widened}");
    assert!(widened.contains("NumGRF=128"), "{widened}");
}
