//! Tells the page how long work is going, while it goes on.

use augur::{Host, Observer};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// `worker.ts` defines it.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(json: &str);
}

pub fn report(progress: &Value) {
    report_progress(&progress.to_string());
}

pub fn host(observer: impl Observer + 'static) -> Host<'static> {
    Host {
        observer: Box::new(observer),
        ..Host::default()
    }
}

/// Reports how many of how many are done.
#[derive(Default)]
pub struct Counter {
    done: u64,
    total: u64,
}

impl Observer for Counter {
    fn started(&mut self, total: u64) {
        *self = Self { done: 0, total };
        self.advanced(0);
    }

    fn advanced(&mut self, count: u64) {
        self.done += count;
        report(&json!({"done": self.done, "total": self.total}));
    }
}
