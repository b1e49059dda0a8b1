//! The one list of instructions. It generates [`Instr`](super::Instr), the disassembler, the verifier, and the
//! interpreter's encoding and dispatch table.
//!
//! An entry reads `Name { operands } + Cache [forms];`. An operand's type says what the instruction does with it: see
//! [`role`](super::role). The cache and the forms concern only linked code: the cache is stored inside the
//! instruction, and each form is another opcode for the same operands, which the linker or the instruction itself
//! picks for speed.
//!
//! An instruction reads all its operands before it writes `dst`, and writes nothing if it throws. One that runs user
//! code (a getter, `valueOf`) pushes that frame above its own, so it disturbs no register. A call, though, may
//! overwrite every register from its `window` upward. A jump backward is a safepoint.

macro_rules! for_each_instruction {
    ($generate:ident) => {
        $generate! {
            Move { dst: Out, src: Reg };
            Load { dst: Out, value: Constant };

            // Operators. `op` may be any `BinaryOp`, and the three differ only in where the right operand is.
            Binary { dst: Out, left: Reg, right: Reg, op: BinaryOp }
                [Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr UShr StrictEq StrictNotEq Lt LtEq Gt GtEq In
                 InstanceOf AddDoubles SubDoubles MulDoubles AddStrings];
            BinaryInt { dst: Out, left: Reg, op: BinaryOp, right: i32 }
                [AddInt SubInt MulInt DivInt RemInt BitAndInt BitOrInt BitXorInt ShlInt ShrInt UShrInt];
            BinaryConst { dst: Out, left: Reg, op: BinaryOp, right: Constant }
                [AddConst AddText SubConst MulConst DivConst SameConst NotSameConst];
            Unary { dst: Out, src: Reg, op: UnaryOp }
                [Negate BitNot Not Increment Decrement ToNumber ToKey ToObject TypeOf];
            /// Joins `count` registers, which hold strings.
            Concat { dst: Out, first: Run, count: Count };

            // A conditional jump is taken when its answer equals `when`.
            Jump { target: Label } [Loop];
            JumpIf { value: Reg, test: Test, when: When, target: Label }
                [JumpIfTruthy JumpIfFalsy JumpIfNullish JumpIfNotNullish JumpIfLooselyNull JumpIfNotLooselyNull
                 JumpByString JumpByFunction JumpByObject JumpByNumber JumpByUndefined JumpByCallable];
            Compare { left: Reg, right: Reg, op: Comparison, when: When, target: Label }
                [IfEq IfNotEq IfSame IfNotSame IfLt IfNotLt IfLtEq IfNotLtEq IfGt IfNotGt IfGtEq IfNotGtEq IfIn
                 IfInstanceOf];
            CompareInt { left: Reg, op: Comparison, when: When, right: i32, target: Label }
                [IfEqInt IfNotEqInt IfLtInt IfNotLtInt IfLtEqInt IfNotLtEqInt IfGtInt IfNotGtInt IfGtEqInt
                 IfNotGtEqInt];
            /// With `StrictEq`, the constant may be `Hole`.
            CompareConst { left: Reg, op: Comparison, when: When, right: Constant, target: Label }
                [IfIdentical IfNotIdentical IfString IfNotString];
            /// `count` `Jump`s follow. Takes the one at `value - low` if there is one, and otherwise `default`.
            Switch { value: Reg, low: i32, count: JumpCount, default: Label };
            /// Breaks up long straight-line code.
            Safepoint {};
            Debugger {};

            /// Makes a heap scope whose slots are holes, inside the one in `parent`. A `parent` of `CALLEE` stands for
            /// the scope that the running function closed over, as does every other `scope` or `parent` operand,
            /// apart from those of `GetScoped` and `SetScoped`.
            NewScope { dst: Out, parent: Reg, slots: u32 };
            /// Replaces a heap scope by a copy, for the next round of a `for (let …;;)`.
            CopyScope { scope: InOut };
            /// A hole throws the ReferenceError for `name`, unless `name` is empty: then it is loaded like any value.
            GetScoped { dst: Out, scope: Reg, slot: u32, name: Name };
            SetScoped { scope: Reg, value: Reg, slot: u32 };
            /// Like `GetScoped`, `depth` links outward from the scope that the running function closed over.
            GetOuter { dst: Out, depth: u16, slot: u32, name: Name } [GetOuter0 GetOuter1 GetOuter2];
            SetOuter { value: Reg, depth: u16, slot: u32 } [SetOuter0 SetOuter1];
            /// Throws the ReferenceError for `name` if `value` is a hole.
            CheckInitialized { value: Reg, name: Name };
            /// Reads the exported variable that `link`, the content of an import's slot, leads to.
            GetImport { dst: Out, link: Reg, name: Name };

            /// With `or_undefined`, for `typeof`, a missing name is no error.
            GetGlobal { dst: Out, or_undefined: bool, name: Name } + GlobalCache;
            SetGlobal { value: Reg, strict: bool, name: Name } + GlobalCache;
            /// Initialises a script's `let`, `const` or `class`.
            InitGlobal { value: Reg, name: Name };
            HasGlobal { dst: Out, name: Name };
            DeleteGlobal { dst: Out, name: Name };
            /// Checks and creates all of the tables' `top_level()`. `object` holds its `var_object`, or `undefined`.
            DeclareTopLevel { object: Reg };
            /// Sets one of its `functions`.
            InitTopLevelFunction { object: Reg, value: Reg, name: Name };
            /// Sets one of its `block_functions`, unless that was skipped.
            CopyTopLevelFunction { object: Reg, value: Reg, name: Name };

            /// `key` never spells an array index, here or in any other instruction with a `Name` for a key.
            GetProp { dst: Out, object: Reg, key: Name } + PropertyCache
                [GetOwn GetInherited GetAccessor GetPolymorphic GetMegamorphic GetArrayLength GetOtherLength
                 GetTypedLength GetOfPrimitive];
            /// `GetProp` into `dst`, with `object` copied to the register after: the start of a call's window.
            GetMethod { dst: Out<2>, object: Reg, key: Name } + PropertyCache
                [MethodOwn MethodInherited MethodOfString MethodOfPrimitive MethodPolymorphic MethodMegamorphic];
            SetProp { object: Reg, value: Reg, store: Store, key: Name } + PropertyCache
                [SetOwn SetNew SetAccessor SetPolymorphic SetMegamorphic SetArrayLength];
            GetKeyed { dst: Out, object: Reg, key: Reg }
                [GetInt8 GetUint8 GetInt16 GetUint16 GetInt32 GetUint32 GetFloat32 GetFloat64 GetByName
                 GetCharacter];
            GetIndex { dst: Out, object: Reg, index: u16 };
            SetKeyed { object: Reg, key: Reg, value: Reg, store: Store }
                [SetInt8 SetUint8 SetInt16 SetUint16 SetInt32 SetUint32 SetFloat32 SetFloat64 SetByName];
            Delete { dst: Out, object: Reg, key: Reg, strict: bool };
            /// ToPropertyKey, for a key that is both read and written, after a check that `object` is not nullish.
            PrepareKey { dst: Out, object: Reg, key: Reg };
            /// The prototype of an ordinary object or function: a home object, or the active constructor.
            GetSuperBase { dst: Out, object: Reg };
            /// `base[key]` with another receiver. `base` may be `null`, which throws.
            GetSuper { dst: Out, base: Reg, key: Reg, receiver: Reg };
            SetSuper { base: Reg, key: Reg, value: Reg, receiver: Reg, strict: bool };
            NewPrivateName { dst: Out, name: Name };
            /// Throws unless `object` has the private name. A private method's brand is a field without a value.
            GetPrivate { dst: Out, object: Reg, name: Reg } + PropertyCache;
            /// With `define`, adds the field, and throws if it is already there.
            SetPrivate { object: Reg, name: Reg, value: Reg, define: bool } + PropertyCache [AddPrivate];
            HasPrivate { dst: Out, object: Reg, name: Reg };

            /// Makes an object whose keys are `Unit::key_lists[keys]`, all distinct, and whose values start at
            /// `first`. `spare` is how many more properties the literal will define.
            NewObject { dst: Out, first: Run, spare: u16, keys: KeyList } + LiteralCache;
            /// Its `count` elements, which may be holes, start at `first`.
            NewArray { dst: Out, first: Run, count: Count };
            /// Its elements are `Unit::constant_lists[elements]`.
            NewConstantArray { dst: Out, elements: ConstantList } + LiteralCache;
            /// Adds an element or a hole to an array that no script has seen yet.
            Append { array: Reg, value: Reg };
            /// Adds all that iterating `value` gives.
            AppendSpread { array: Reg, value: Reg };
            NewRegExp { dst: Out, pattern: Name, flags: Name } + LiteralCache;
            GetTemplate { dst: Out, template: TemplateId } + LiteralCache;
            /// A class's constructor is made this way too, and has no `prototype` until the class gives it one.
            NewClosure { dst: Out, scope: Reg, function: FunctionId } + ClosureCache;
            ImportMeta { dst: Out };
            Import { dst: Out, specifier: Reg, options: Reg };

            /// A window is the callee, the receiver, then `argc` arguments. This copies `callee` to the window, and
            /// makes the receiver `undefined`. A `tail` call is followed by a `Return` of `dst`.
            Call { dst: Out, callee: Reg, window: ArgumentsWindow, argc: Count, tail: Tail } + EntryHint
                [CallNative TailCall];
            /// The whole window is already filled.
            CallMethod { dst: Out, window: FullWindow, argc: Count, tail: Tail } + EntryHint
                [CallNativeMethod TailCallMethod CallCall CallApply CallNext CallFloor CallAbs CallSqrt CallMin CallMax
                 CallImul CallCharCodeAt CallCharAt CallIsArray CallPush CallPop];
            /// The window is the callee, the receiver and one array, which no script has seen, of the arguments.
            CallSpread { dst: Out, window: SpreadWindow, tail: Tail };
            /// Copies `callee` and `new_target` to the window's first two registers.
            Construct { dst: Out, callee: Reg, new_target: Reg, window: ArgumentsWindow, argc: Count } + EntryHint;
            /// The window is the callee, the new target and an array of the arguments.
            ConstructSpread { dst: Out, window: SpreadWindow };
            /// Comes before the `CallMethod` or `CallSpread` of `eval(…)`. If the window's callee is the realm's
            /// `eval` and `source` is a string, replaces the callee by that code, compiled as a function in the
            /// tables' scope `syntax` and closed over the heap scope in `scope`. With `spread`, `source` is the array.
            PrepareEval { window: InOut<2>, source: Reg, scope: Reg, spread: bool, syntax: ScopeId };
            /// From a `new` of a function or base class, a value that is no object gives way to `THIS`.
            Return { value: Reg };
            ReturnConst { value: Constant };

            // The entry instructions, in the order in which a function has them.
            /// Moves the frame above all the arguments, for the instructions that read them.
            EnterVariadic {};
            /// Starts every function that `new` accepts. Under `new`, `THIS` arrives holding the new target: this
            /// moves it to `new_target` (pass `THIS` if it is unused), and makes the object or, in a derived
            /// constructor, leaves a hole. In a call it sets `new_target` to `undefined`, or throws for a class.
            EnterConstructor { new_target: Out };
            /// Makes `THIS` an object, in a sloppy function that uses it.
            CoerceThis {};

            /// An array of the arguments from position `skip` onward.
            NewRest { dst: Out, skip: u16 };
            /// If `mapped`, the object aliases `Unit::parameter_slots` of the heap scope in `scope`.
            NewArguments { dst: Out, scope: Reg, mapped: bool };
            /// `arguments.length`. In these three, `object` holds a hole until some odd use needs the real object. They
            /// cannot be used in a generator or async function, whose extra arguments are not saved.
            ArgumentCount { dst: Out, object: InOut };
            /// `arguments[key]`.
            GetArgument { dst: Out, object: InOut, key: Reg };
            /// `f.apply(x, arguments)`.
            ApplyArguments { dst: Out, object: InOut, window: ApplyWindow };
            /// What a derived constructor returns: `value` if it is an object, or `this` for `undefined`; else throws.
            DerivedResult { dst: Out, value: Reg, this: Reg };

            /// Sets the frame's `handler_depth`, which must not be 0 wherever a handler applies.
            SetHandlerDepth { depth: u16 };
            Throw { value: Reg };
            ThrowFault { fault: Fault, name: Name };
            Require { value: Reg, requirement: Requirement };

            /// Fills an iterator record: two registers, the iterator and its `next`. Unless `exposed`, they may hold
            /// a cheaper stand-in that only the next two instructions understand.
            GetIterator { record: Out<2>, value: Reg, exposed: bool };
            /// The next value, or a jump when there is none. A record that has run out stays so, and needs no closing.
            /// With `skip`, for an elision, the result's `value` is not read.
            IteratorNext { dst: Out, record: InOut<2>, skip: bool, done: Exit } [NextOfGenerator NextOfNative];
            /// IteratorClose. When `quiet`, for a throw in progress, its own errors are dropped.
            IteratorClose { record: InOut<2>, quiet: bool };
            /// Fills three registers from `state` onward. A nullish `object` has no keys.
            ForInStart { state: Out<3>, object: Reg };
            ForInNext { dst: Out, state: InOut<3>, done: Exit };

            /// Puts a new generator, async generator or async function's state in `Unit::coroutine`, by the kind of
            /// the running function. From here on, a throw that leaves the frame finishes the coroutine.
            NewCoroutine {};
            /// Suspends a new generator or async generator, and returns it. Only `next` resumes here.
            Start {};
            /// Suspends a generator with `{ value, done: false }`. `next` resumes with its argument in `dst`, `throw`
            /// throws here, and `return` jumps with its argument in `dst`.
            Yield { dst: Out, value: Reg, on_return: Label };
            /// Suspends, and hands `value` itself to the resumer. Resuming puts the value sent in `dst`, and in `how`
            /// 0 for `next`, 1 for `throw` or 2 for `return`.
            Suspend { dst: Out, how: Out, value: Reg };
            /// Finishes a generator with `{ value, done: true }`.
            Finish { value: Reg };
            /// PromiseResolve, for the `Await` that follows. It may leave a primitive as it is.
            ToAwaitable { dst: Out, value: Reg };
            /// Suspends until `value` settles, then goes on with its result in `dst`, or throws here.
            Await { dst: Out, value: Reg };
            /// Resolves or rejects an async function's promise, which it puts in `dst` to be returned.
            Settle { dst: Out, value: Reg, reject: bool };
        }
    };
}
pub(crate) use for_each_instruction;
