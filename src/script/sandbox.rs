//! The Rhai engine: no files, processes, network or clock, and bounded time, memory and depth.

use std::cell::{Cell, RefCell};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rhai::packages::{
    BasicArrayPackage, BasicMapPackage, BasicMathPackage, CorePackage, LogicPackage, MoreStringPackage, Package,
};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, INT, ImmutableString, Scope};

use super::values::{List, Object};
use super::{allocator, api};
use crate::report::output;
use crate::text::Masked;

/// For one run of one script.
const TIME_LIMIT: Duration = Duration::from_secs(4);
const MAX_CALL_DEPTH: usize = 64;
const MAX_PRINTED_BYTES: usize = 1 << 20;
/// Dropping a value recurses as deep as it nests, and a script can nest until its memory runs out. Untouched stack costs nothing.
const STACK_BYTES: usize = 512 << 20;

thread_local! {
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    /// The top-level constants of the running script, which Rhai would hide from its functions.
    static CONSTANTS: RefCell<Scope<'static>> = RefCell::default();
    static PRINTED: Cell<usize> = const { Cell::new(0) };
}

pub(super) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    let mut library = rhai::Module::new();
    CorePackage::init(&mut library);
    LogicPackage::init(&mut library);
    BasicMathPackage::init(&mut library);
    BasicArrayPackage::init(&mut library);
    BasicMapPackage::init(&mut library);
    MoreStringPackage::init(&mut library);
    // Left lazy, every lookup that misses would hash the whole library again.
    library.register_lazy_functions();
    engine.register_global_module(library.into());
    engine.disable_symbol("eval");
    engine.set_max_call_levels(MAX_CALL_DEPTH).set_max_expr_depths(128, 128);
    engine.set_fail_on_invalid_map_property(true).set_strict_variables(true);
    // The engine is shared, and threads would queue for its interner.
    engine.set_max_strings_interned(0);
    engine.register_fn("sleep", |_: INT| refuse_sleep());
    engine.register_fn("sleep", |_: rhai::FLOAT| refuse_sleep());
    engine.register_fn("pad", pad);
    engine.register_fn("pad", |text: &mut ImmutableString, length: INT, filler: char| {
        pad(text, length, &filler.to_string())
    });
    engine.on_progress(|operations| {
        // One operation on a large value is slow, so the clock is read often once the script holds much.
        let held = allocator::held_bytes();
        let is_late = || DEADLINE.get().is_some_and(|deadline| Instant::now() > deadline);
        if held > allocator::SOFT_LIMIT {
            Some(format!("it took more than {} MiB of memory", allocator::SOFT_LIMIT >> 20).into())
        } else if operations % if held > 1 << 20 { 8 } else { 64 } == 0 && is_late() {
            Some(format!("it ran for more than {} seconds", TIME_LIMIT.as_secs()).into())
        } else {
            None
        }
    });
    #[allow(deprecated, reason = "Rhai marks it so only to say that it may change")]
    engine.on_var(|name, _, context| Ok(resolve(name, context.scope())));
    engine.on_print(print).on_debug(|text, _, _| print(text));
    api::register(&mut engine);
    engine
});

fn refuse_sleep() -> Result<(), Box<EvalAltResult>> {
    Err("a rule may not sleep".into())
}

/// Rhai's own adds a character at a time, with no limit and no look at the clock.
fn pad(text: &mut ImmutableString, length: INT, filler: &str) -> Result<(), Box<EvalAltResult>> {
    if length > allocator::SOFT_LIMIT as INT / 4 {
        return Err("this would pad a string past the memory limit".into());
    }
    let missing = usize::try_from(length).unwrap_or(0).saturating_sub(text.chars().count());
    *text = text.chars().chain(filler.chars().cycle().take(missing)).collect::<String>().into();
    Ok(())
}

/// The value of a variable, where Rhai's own lookup would surprise the author of a rule.
fn resolve(name: &str, scope: &Scope<'_>) -> Option<Dynamic> {
    let Some(value) = scope.get(name) else { return CONSTANTS.with_borrow(|constants| constants.get(name).cloned()) };
    // Rhai locks a captured variable while a method runs on it, so `it.notes.some(|note| it.id in note)` would be a
    // "data race". Model values and options are read-only, so each use can have its own handle.
    (value.is_shared() && (name == "options" || value.is::<Object>() || value.is::<List>()))
        .then(|| value.flatten_clone())
}

/// Runs a script's top level, and then its `check`.
pub(super) fn call_check(ast: &AST, harness: Dynamic, options: rhai::Map) -> Result<(), Box<EvalAltResult>> {
    let mut constants = Scope::new();
    let result = ENGINE.run_ast_with_scope(&mut constants, ast).and_then(|()| {
        CONSTANTS.set(constants);
        let only_the_call = CallFnOptions::new().eval_ast(false);
        ENGINE
            .call_fn_with_options::<Dynamic>(only_the_call, &mut Scope::new(), ast, "check", (harness, options))
            .map(drop)
    });
    CONSTANTS.take();
    result
}

fn print(text: &str) {
    if PRINTED.replace(PRINTED.get().saturating_add(text.len() + 1)) < MAX_PRINTED_BYTES {
        output::note(&Masked::block(text));
    }
}

/// Runs the script at `path` within the limits.
pub(super) fn confined<T>(path: &str, script: impl FnOnce() -> T) -> T {
    DEADLINE.set(Some(Instant::now() + TIME_LIMIT));
    PRINTED.set(0);
    allocator::metered(
        &format!("error: {} was stopped: it asked for too much memory at once\n", Masked::line(path)),
        script,
    )
}

/// Runs `scripts` on a thread with room for them, while this thread does `other`.
pub fn beside_sandbox<A: Send, B>(scripts: impl Fn() -> A + Sync, other: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &scripts);
        let other = other();
        // Where address space is capped, the ordinary stack has to do.
        let scripted = thread.map_or_else(
            |_| scripts(),
            |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        );
        (scripted, other)
    })
}
