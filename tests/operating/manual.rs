//! Runs the manual's examples: each page's `sh run` blocks, in order, against a server of its own.

use std::path::Path;

use signpost_test_support::{Output, Signpost, binary};

const DOCUMENTED_ADDRESS: &str = "http://127.0.0.1:7700";

/// Makes a refused request fail its example, and lets the examples find the binary by name.
const PRELUDE: &str = r#"set -euo pipefail
curl() { command curl --silent --show-error --fail-with-body "$@"; }
signpost() { "$BINARY" "$@"; }
"#;

fn examples(page: &str) -> String {
    page.split("```sh run\n").skip(1).filter_map(|rest| rest.split("```").next()).collect()
}

#[cfg(unix)]
#[test]
fn the_examples_work() {
    let starter = Signpost::with_model();
    assert!(starter.serve_with(&["--starter"]).stop().success());
    starter.run(&["backup", "starter.backup"]).ok();
    let pages =
        std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain([Path::new("README.md").into()]);
    let mut pages_run = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let script = examples(&std::fs::read_to_string(&page).unwrap());
        if script.is_empty() {
            continue;
        }
        let signpost = Signpost::with_model();
        signpost.run(&["restore", starter.folder().join("starter.backup").to_str().unwrap()]).ok();
        let server = signpost.serve();
        let script = format!("{PRELUDE}{}", script.replace(DOCUMENTED_ADDRESS, &server.url));
        let output =
            Output::from(signpost.program("bash").env("BINARY", binary()).args(["-c", &script]).output().unwrap());
        assert!(output.success, "an example in {} failed:\n{}\n{}", page.display(), output.stdout, output.stderr);
        pages_run += 1;
    }
    assert!(pages_run >= 5);
}
