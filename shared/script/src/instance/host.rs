//! What a running script can reach of the server: chance and the console. It also watches the time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rquickjs::{Ctx, Exception, Function, Object};
use turnhall_domain::rules::{Overrun, Random};
use turnhall_runtime::cpu;

/// Of CPU time, so that a busy machine fails no script. `problems.js` names this limit.
const LONGEST_CALL: Duration = Duration::from_millis(500);
/// A playout that takes longer counts as a draw, so that even a slow script's bot answers in time.
const LONGEST_PLAYOUT: Duration = Duration::from_millis(10);
/// The limit for one call, since every draw is stored in its event.
const MOST_DRAWS: u32 = 20_000;
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 4000;

pub struct Host {
    /// The caller's, for the length of a call.
    pub random: RefCell<Random>,
    /// Absent while nobody listens.
    pub output: RefCell<Option<Vec<String>>>,
    draws: Cell<u32>,
    began: Cell<Instant>,
    /// Read only once a call has run for a while, since that takes a system call.
    cpu_time_at_start: Cell<Option<Duration>>,
    overrun: Cell<Option<Overrun>>,
}

impl Host {
    pub fn new(is_listening: bool) -> Rc<Self> {
        Rc::new(Self {
            random: RefCell::new(Random::seeded(0)),
            output: RefCell::new(is_listening.then(Vec::new)),
            draws: Cell::new(0),
            began: Cell::new(Instant::now()),
            cpu_time_at_start: Cell::new(None),
            overrun: Cell::new(None),
        })
    }

    pub fn begin_call(&self) {
        crate::pool::note_call();
        self.draws.set(0);
        self.began.set(Instant::now());
        self.cpu_time_at_start.set(None);
        self.overrun.set(None);
    }

    /// The interpreter asks every few thousand steps.
    pub fn should_interrupt(&self) -> bool {
        let now = cpu::thread_time().unwrap_or_else(|| self.began.get().elapsed());
        let start = self.cpu_time_at_start.get().unwrap_or(now);
        self.cpu_time_at_start.set(Some(start));
        let of_cpu = (now.saturating_sub(start) > LONGEST_CALL).then_some(Overrun::CpuTime);
        self.overrun.set(of_cpu.or(crate::pool::must_stop().then_some(Overrun::RealTime)));
        self.overrun().is_some()
    }

    pub fn overrun(&self) -> Option<Overrun> {
        self.overrun.get()
    }

    /// As `types.ts` describes it.
    pub fn to_object<'js>(self: &Rc<Self>, ctx: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
        let (object, [a, b, c, d, e]) = (Object::new(ctx.clone())?, std::array::from_fn(|_| self.clone()));
        object.set("below", Function::new(ctx.clone(), move |ctx: Ctx, bound: usize| a.below(&ctx, bound))?)?;
        object.set("draws", Function::new(ctx.clone(), move || b.draws.get())?)?;
        object.set("isLongCall", Function::new(ctx.clone(), move || c.began.get().elapsed() > LONGEST_PLAYOUT)?)?;
        object.set("isListening", Function::new(ctx.clone(), move || d.is_listening())?)?;
        object.set("print", Function::new(ctx.clone(), move |line: rquickjs::String| e.print(line))?)?;
        Ok(object)
    }

    fn below(&self, ctx: &Ctx, bound: usize) -> rquickjs::Result<usize> {
        if self.draws.replace(self.draws.get() + 1) >= MOST_DRAWS {
            let message = format!("one call may draw {MOST_DRAWS} random numbers. Look for a loop that never ends");
            return Err(Exception::throw_range(ctx, &message));
        }
        Ok(self.random.borrow_mut().below(bound))
    }

    fn is_listening(&self) -> bool {
        self.output.borrow().as_ref().is_some_and(|lines| lines.len() < MOST_LINES)
    }

    fn print(&self, line: rquickjs::String) {
        let line = line.to_string_lossy().unwrap_or_default().chars().take(LONGEST_LINE).collect();
        self.output.borrow_mut().iter_mut().zip([line]).for_each(|(lines, line)| lines.push(line));
    }
}
