//! Turns the tree into a program.
//!
//! Each node is compiled knowing the guard of what follows it. That is what lets most forks and
//! loops run without touching the backtrack stack.

use crate::{
    SyntaxError,
    charset::CharSet,
    guard::{END, Guard},
    limits::{Interrupt, descend},
    program::{Class, Inst, LITERAL_UNITS, Pc, Program, Register},
    tree::{Node, NodeId, Pattern, Reference, Repeat, Tree, UNBOUNDED},
};

/// From this many alternatives on, a table finds the first that can match.
const SWITCH_ALTERNATIVES: usize = 4;

/// How many of the latest classes are searched for one to share.
const SHARED_CLASSES: usize = 16;

/// A jump target that is filled in later.
const PENDING: Pc = Pc::MAX;

pub(crate) fn compile(pattern: &Pattern, interrupt: Interrupt<'_>) -> Result<Program, SyntaxError> {
    let capture_slots = pattern.group_count as usize * 2;
    let program = Program {
        code: Vec::with_capacity(pattern.source_length.min(256) + 1),
        capture_slots,
        register_count: capture_slots,
        unicode: pattern.tree.unicode,
        ..Program::default()
    };
    let mut compiler =
        Compiler { pattern, tree: &pattern.tree, program, interrupt, progress: Ok(()) };
    let context = Context { follow: Guard::ALL, backward: false, certain: true, depth: 0 };
    compiler.node(pattern.root, context);
    compiler.progress?;
    compiler.emit(Inst::Match);
    Ok(compiler.finish())
}

/// Where a node stands.
#[derive(Clone, Copy)]
struct Context {
    /// The guard of all that comes after it.
    follow: Guard,
    backward: bool,
    /// Every match passes through it exactly once.
    certain: bool,
    depth: usize,
}

struct Compiler<'a> {
    pattern: &'a Pattern,
    tree: &'a Tree,
    program: Program,
    interrupt: Interrupt<'a>,
    /// After a stop, the nodes that remain are passed over.
    progress: Result<(), SyntaxError>,
}

impl Compiler<'_> {
    fn node(&mut self, id: NodeId, context: Context) {
        self.progress = self.progress.and_then(|()| self.interrupt.step());
        if self.progress.is_err() {
            return;
        }
        let context = Context { depth: context.depth + 1, ..context };
        descend(context.depth, || match &self.tree[id] {
            Node::Literal(units) => self.literal(units, context.backward),
            Node::Set(set) => self.set(set, context.backward),
            Node::Sequence(parts) => self.sequence(parts, context),
            Node::Alternatives(options) => self.alternatives(options, context, false),
            &Node::Capture { group, body } => self.capture(group, body, context),
            &Node::Repeat(repeat) => self.repeat(repeat, context),
            &Node::Look { behind, negated, body } => self.look(body, behind, negated, context),
            &Node::Assert(assertion) => self.emit(Inst::Assert(assertion)),
            &Node::BackReference(ref reference, case) => {
                // Of the groups that share a name, all but one are unset, and so match the empty string.
                let groups = match reference {
                    Reference::Group(group) => std::slice::from_ref(group),
                    &Reference::Named(index) => {
                        &self.pattern.names[self.pattern.named_references[index]].groups
                    }
                };
                for &group in groups {
                    self.emit(Inst::BackReference { group, case, backward: context.backward });
                }
            }
        });
    }

    /// The guard of a node and all that follows it. Guards look forwards, so a lookbehind has none.
    fn guard(&self, id: NodeId, context: Context) -> Guard {
        if context.backward { Guard::ALL } else { self.tree.summary(id).guard(context.follow) }
    }

    fn literal(&mut self, units: &[u16], backward: bool) {
        if backward {
            return self
                .program
                .code
                .extend(units.iter().rev().map(|&unit| Inst::UnitBefore(unit)));
        }
        for chunk in units.chunks(LITERAL_UNITS) {
            let mut units = [0; LITERAL_UNITS];
            units[..chunk.len()].copy_from_slice(chunk);
            self.emit(match *chunk {
                [unit] => Inst::Unit(unit, unit),
                _ => Inst::Literal { length: chunk.len() as u8, units },
            });
        }
    }

    fn set(&mut self, set: &CharSet, backward: bool) {
        let mut members = set.members().map(u16::try_from).fuse();
        let inst = match [members.next(), members.next(), members.next()] {
            _ if backward => Inst::ClassBefore { class: self.class(set) },
            _ if self.tree.is_wide(set) => Inst::Class { class: self.class(set) },
            [Some(Ok(unit)), None, _] => Inst::Unit(unit, unit),
            [Some(Ok(a)), Some(Ok(b)), None] => Inst::Unit(a, b),
            _ => Inst::Class { class: self.class(set) },
        };
        self.emit(inst);
    }

    fn sequence(&mut self, parts: &[NodeId], context: Context) {
        if context.backward {
            return parts.iter().rev().for_each(|&part| self.node(part, context));
        }
        let mut follows = vec![context.follow; parts.len()];
        for index in (1..parts.len()).rev() {
            follows[index - 1] = self.tree.summary(parts[index]).guard(follows[index]);
        }
        for (&part, follow) in parts.iter().zip(follows) {
            self.node(part, Context { follow, ..context });
        }
    }

    /// With `first_runs`, the first option is a set that takes all the characters it can.
    fn alternatives(&mut self, options: &[NodeId], context: Context, first_runs: bool) {
        let context = Context { certain: false, ..context };
        let mut options: Vec<_> =
            options.iter().map(|&option| (option, self.guard(option, context))).collect();
        let has_switch = options.len() >= SWITCH_ALTERNATIVES && !context.backward;
        if has_switch && !first_runs && options.iter().all(|(_, guard)| guard.count() == 1) {
            // Options that begin differently may change places. This brings rivals together.
            options.sort_by_cached_key(|(_, guard)| guard.symbols().next());
        }
        let mut later = vec![Guard::NONE; options.len()];
        for index in (1..options.len()).rev() {
            later[index - 1] = later[index] | options[index].1;
        }

        let table = self.program.switches.len();
        let mut unclaimed = Guard::ALL;
        if has_switch {
            self.emit(Inst::Switch { table: table as u32 });
            self.program.switches.push([self.here(); END + 1]);
            self.emit(Inst::Fail);
        }
        let mut exits = Vec::with_capacity(options.len());
        for (index, &(option, guard)) in options.iter().enumerate() {
            if self.progress.is_err() {
                return;
            }
            let is_last = index + 1 == options.len();
            let entry = self.here();
            if !is_last {
                self.fork((guard, entry + 1), (later[index], PENDING));
            }
            if has_switch {
                let body = self.here();
                for symbol in (guard & unclaimed).symbols() {
                    self.program.switches[table][symbol] =
                        if later[index].admits(symbol) { entry } else { body };
                }
                unclaimed = unclaimed.without(guard);
            }
            match self.tree.as_set(option).filter(|_| first_runs && index == 0) {
                Some(set) => self.greedy_run(&set, 1, UNBOUNDED, Guard::NONE),
                None => self.node(option, context),
            }
            if !is_last {
                exits.push(self.emit_pending(Inst::Jump(PENDING)));
                self.land(entry);
            }
        }
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    fn capture(&mut self, group: u32, body: NodeId, context: Context) {
        let save = if context.certain && !self.pattern.has_back_references {
            Inst::Overwrite
        } else {
            Inst::Save
        };
        self.emit(save(group * 2 + u32::from(context.backward)));
        self.node(body, context);
        self.emit(save(group * 2 + u32::from(!context.backward)));
    }

    fn look(&mut self, body: NodeId, behind: bool, negated: bool, context: Context) {
        if let Some(set) = self.tree.as_set(body) {
            let class = self.class(&set);
            return self.emit(Inst::Peek { class, behind, negated });
        }
        let inner = Context {
            follow: Guard::ALL,
            backward: behind,
            certain: context.certain && !negated,
            ..context
        };
        let mark = self.registers(2);
        self.emit(Inst::EnterLook { mark });
        if negated {
            let fork = self.fork((self.guard(body, inner), self.here() + 1), (Guard::ALL, PENDING));
            self.node(body, inner);
            self.emit(Inst::RejectLook { mark });
            self.land(fork);
        } else {
            self.node(body, inner);
            self.emit(Inst::LeaveLook {
                mark,
                keeps_captures: !self.tree.summary(body).groups.is_empty(),
            });
        }
    }

    fn repeat(&mut self, repeat: Repeat, context: Context) {
        let Repeat { body, min, max, greedy } = repeat;
        let summary = self.tree.summary(body);
        // Only the required rounds may be empty, and one such round is as good as many.
        if max <= min.min(1) || summary.max_length == 0 {
            if min > 0 {
                self.node(body, context);
            }
            return;
        }
        if let Some(set) = self.tree.as_set(body).filter(|_| !context.backward) {
            if greedy || min == max || summary.first.is_disjoint(context.follow) {
                return self.greedy_run(&set, min, max, context.follow);
            } else if max == UNBOUNDED {
                return self.lazy_run(&set, min, context.follow);
            }
        }
        let may_be_empty = summary.min_length == 0;
        let follow = if max > 1 { context.follow | summary.first } else { context.follow };
        let inner = Context { follow, certain: false, ..context };
        if (max > 1 && max != UNBOUNDED) || min > 1 || (min == 1 && may_be_empty) {
            return self.counted_loop(repeat, context.follow, inner);
        }
        let entry =
            (min == 0).then(|| self.loop_fork(repeat, self.here() + 1, context.follow, inner));
        let start = self.here();
        let mark = may_be_empty.then(|| self.registers(1));
        self.program.code.extend(mark.map(Inst::Save));
        self.round(repeat, context.follow, inner);
        self.program.code.extend(mark.map(Inst::RequireProgress));
        let again = (max > 1).then(|| self.loop_fork(repeat, start, context.follow, inner));
        entry.into_iter().chain(again).for_each(|fork| self.land(fork));
    }

    fn counted_loop(&mut self, repeat: Repeat, follow: Guard, inner: Context) {
        let Repeat { body, min, max, .. } = repeat;
        let counter = self.registers(1);
        let mark = (self.tree.summary(body).min_length == 0).then(|| self.registers(1));
        self.emit(Inst::ResetCounter(counter));
        let head = self.here();
        self.emit(Inst::JumpIfBelow { counter, count: min, target: head + 3 });
        let done = self.emit_pending(Inst::JumpIfReached { counter, count: max, target: PENDING });
        let fork = self.loop_fork(repeat, head + 3, follow, inner);
        self.program.code.extend(mark.map(Inst::Save));
        self.round(repeat, follow, inner);
        if let Some(mark) = mark {
            self.emit(Inst::JumpIfBelow { counter, count: min, target: self.here() + 2 });
            self.emit(Inst::RequireProgress(mark));
        }
        self.emit(Inst::Increment(counter));
        self.emit(Inst::Jump(head));
        self.land(done);
        self.land(fork);
    }

    /// Chooses between another round, at `start`, and the loop's exit, which is left pending.
    fn loop_fork(&mut self, repeat: Repeat, start: Pc, follow: Guard, inner: Context) -> Pc {
        // An optional round must consume something.
        let round =
            (if inner.backward { Guard::ALL } else { self.tree.summary(repeat.body).first }, start);
        let exit = (follow, PENDING);
        if repeat.greedy { self.fork(round, exit) } else { self.fork(exit, round) }
    }

    /// One round of a loop, which starts with its groups unset.
    fn round(&mut self, repeat: Repeat, follow: Guard, inner: Context) {
        let summary = self.tree.summary(repeat.body);
        let shows_stale = summary.skips_groups || self.pattern.has_back_references;
        if repeat.max > 1 && shows_stale && !summary.groups.is_empty() {
            self.emit(Inst::Clear { from: summary.groups.start * 2, to: summary.groups.end * 2 });
        }
        match &self.tree[repeat.body] {
            Node::Alternatives(options)
                if self.first_option_runs(repeat, options, follow, inner) =>
            {
                self.alternatives(options, inner, true);
            }
            _ => self.node(repeat.body, inner),
        }
    }

    /// In `(?:[^"\\]|\\.)*"` nothing else can take a character of the first option, so one round may take many.
    fn first_option_runs(
        &self,
        repeat: Repeat,
        options: &[NodeId],
        follow: Guard,
        inner: Context,
    ) -> bool {
        let rivals =
            options[1..].iter().fold(follow, |rivals, &option| rivals | self.guard(option, inner));
        repeat.min <= 1
            && repeat.max == UNBOUNDED
            && matches!(self.tree[options[0]], Node::Set(_))
            && self.guard(options[0], inner).is_disjoint(rivals)
    }

    fn greedy_run(&mut self, set: &CharSet, min: u32, max: u32, follow: Guard) {
        let class = self.class(set);
        let inst = if min == max || Guard::of(set.ranges()).is_disjoint(follow) {
            Inst::Run { class, min, max }
        } else {
            Inst::GreedyRun { class, min, max, follow: self.follow(follow) }
        };
        self.emit(inst);
    }

    fn lazy_run(&mut self, set: &CharSet, min: u32, follow: Guard) {
        let (class, follow) = (self.class(set), self.follow(follow));
        match min {
            0 => {}
            1 => self.emit(Inst::Class { class }),
            _ => self.emit(Inst::Run { class, min, max: min }),
        }
        let start = self.here();
        self.program.code.extend([
            Inst::LazyRun { class, follow },
            Inst::Class { class },
            Inst::Jump(start),
        ]);
    }

    fn fork(&mut self, first: (Guard, Pc), second: (Guard, Pc)) -> Pc {
        let guards = self.program.forks.len() as u32;
        self.program.forks.push([first.0, second.0]);
        self.emit_pending(Inst::Fork { guards, first: first.1, second: second.1 })
    }

    fn class(&mut self, set: &CharSet) -> u32 {
        let classes = &mut self.program.classes;
        let shared =
            (0..classes.len()).rev().take(SHARED_CLASSES).find(|&index| classes[index].set == *set);
        shared.unwrap_or_else(|| {
            classes.push(Class::new(set.clone(), self.tree.is_wide(set)));
            classes.len() - 1
        }) as u32
    }

    fn follow(&mut self, guard: Guard) -> u32 {
        self.program.follows.push(guard);
        self.program.follows.len() as u32 - 1
    }

    fn registers(&mut self, count: usize) -> Register {
        self.program.register_count += count;
        (self.program.register_count - count) as Register
    }

    fn here(&self) -> Pc {
        self.program.code.len() as Pc
    }

    fn emit(&mut self, inst: Inst) {
        self.program.code.push(inst);
    }

    fn emit_pending(&mut self, inst: Inst) -> Pc {
        self.emit(inst);
        self.here() - 1
    }

    /// Makes the pending target of the instruction at `pc` the next one to be emitted.
    fn land(&mut self, pc: Pc) {
        let here = self.here();
        match &mut self.program.code[pc as usize] {
            Inst::Jump(target)
            | Inst::JumpIfReached { target, .. }
            | Inst::Fork { first: target @ PENDING, .. }
            | Inst::Fork { second: target, .. } => *target = here,
            other => unreachable!("{other:?} has no pending target"),
        }
    }

    fn finish(mut self) -> Program {
        let code = &mut self.program.code;
        // A jump to an instruction that never falls through becomes that instruction.
        for pc in (0..code.len()).rev() {
            if let Inst::Jump(target) = code[pc]
                && let inst @ (Inst::Jump(_) | Inst::Fork { .. } | Inst::Match) =
                    code[target as usize]
            {
                code[pc] = inst;
            }
        }
        self.program.step_cost = 8 + code.len() / 2;
        self.program.shrink_to_fit();
        self.program
    }
}
