package gojaabi

import "reflect"

// An Opcode is what an instruction does. Several of goja's may share one, and differ in their Flags.
type Opcode uint8

// The opcodes. N and Name are fields of Operation.
const (
	// Unknown is an instruction that only goja understands. It always goes on to the next.
	Unknown Opcode = iota
	// Plain only replaces operands with results, as its Effect says.
	Plain
	// Shuffle also looks at or changes values further down the stack.
	Shuffle

	CopyRest // Of an object pattern, from the PatternSource on top.

	Constant
	Hole
	Duplicate  // The value at depth N.
	StoreBelow // Copies the top to depth N.
	Pop
	DropSecond

	LoadSlot // Slot N.
	StoreSlot
	LoadScoped // Variable N of the scope that is Level out.
	StoreScoped
	LoadGlobal // By Name, through any scopes that have names.
	BoxThis
	ResolveThis
	LoadCallee
	LoadNewTarget
	LoadSuper
	SaveResult
	LoadResult

	Add
	Subtract
	Multiply
	Divide
	Remainder
	Power
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight
	ShiftRightUnsigned
	BitNot
	Negate
	Increment
	Decrement
	ToNumber
	ToNumeric
	ToString
	ToPropertyKey
	Concatenate // N strings.
	Not
	TypeOf
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	LooselyEqual
	StrictlyEqual
	InstanceOf
	In

	GetProperty
	GetElement
	GetElementKeepingKey // Leaves the object and the converted key under the value.
	GetSuperProperty
	GetPrivate
	SetProperty
	SetElement
	SetPrivate
	ReferToProperty // For a logical assignment or a pattern.
	DeleteProperty
	DeleteElement
	RequireObjectCoercible
	Count // Adds to counter N, and leaves its operand as it is.

	NewObject
	InitProperty   // Of a literal.
	DefineProperty // Of any object, as a class's field is.
	DefineMethod
	SpreadProperties
	NewArray
	AppendElement
	AppendSpread
	NewRegExp // Name is the whole literal.
	NewTemplateObject
	NewFunction
	NewArguments
	NewRest // The arguments after N parameters.

	NewClass
	NewStaticInitializer
	RunStaticInitializer
	DefineComputedKey // For the class at depth N-1.
	LoadComputedKey
	DefinePrivateMethod
	DefinePrivateField

	Call // With N arguments, above the receiver and the function.
	CallEval
	New
	CallSuper
	StartVariadic
	Spread
	Return
	Yield
	YieldDelegate
	Await

	EnterFunction
	EnterBlock
	LeaveBlock
	CopyScope
	EnterWith
	LeaveWith

	// A jump goes N instructions on. Those that test a value leave it on the stack
	// only when they jump, or never with Discard.
	Jump
	JumpIfFalse
	JumpIfTrue
	JumpIfDefined
	JumpUnlessNullish
	// JumpOverChain leaves undefined if its operand is nullish, and otherwise keeps it.
	JumpOverChain
	// JumpOverDelete is that for `delete a?.b`.
	JumpOverDelete

	Try
	LeaveTry
	EnterFinally
	LeaveFinally
	Throw
	ThrowConstant

	BeginForIn
	BeginForOf
	NextOrJump
	LoadLoopValue
	NextOrUndefined
	CollectRest
	EndIteration
	CloseIteration

	BeginForAwait
	AwaitNext
	AwaitedOrJump
	AwaitCloseOrJump

	// DeclareGlobals takes the functions that a script declares, which is all that is on the stack.
	DeclareGlobals

	OpcodeCount
)

// Flags tell apart the instructions that share an Opcode.
type Flags uint32

// The flags.
const (
	Strict         Flags = 1 << iota
	Discard              // No result is left.
	Checked              // A variable that is not initialised is an error.
	IsThis               // The variable is `this`.
	AfterArguments       // A slot counts from the last argument.
	InScope              // What is otherwise on the stack is in a scope.
	InSlot               // A reference is to some slot.
	Callee               // A receiver is left under the result.
	Tolerant             // A missing global is no error.
	Negated
	Variadic // The operands are those above the mark.
	Mapped   // Arguments follow the parameters.
	Derived
	Async
	Generator
	Arrow
	Method
	Getter
	Setter
	Jumps // It may throw by jumping: see PushBarrier.
)

// An Effect is how many values an instruction takes from the stack, and how many it then adds.
type Effect struct{ Pops, Pushes int }

// An instructionType is one of goja's. The effect leaves out what depends on its operands or flags.
type instructionType struct {
	opcode   Opcode
	flags    Flags
	effect   Effect
	operands reflect.Type // Nil if they are never read.
}

var (
	pushes, pops       = Effect{0, 1}, Effect{1, 0}
	unary, binary      = Effect{1, 1}, Effect{2, 1}
	ternary, noEffect  = Effect{3, 1}, Effect{}
	signed, unsigned   = reflect.TypeFor[int](), reflect.TypeFor[uint32]()
	offset, identifier = reflect.TypeFor[int32](), reflect.TypeFor[string]()
)

// instructionTypes is all that is known of goja's instructions, by the names of their types.
func instructionTypes() map[string]instructionType {
	global, private := reflect.TypeFor[globalOperands](), reflect.TypeFor[PrivateOperands]()
	function, method := reflect.TypeFor[functionOperands](), reflect.TypeFor[methodOperands]()
	privateMethod := reflect.TypeFor[privateMethodOperands]()

	return map[string]instructionType{
		"loadVal":      {Constant, 0, pushes, reflect.TypeFor[constantOperands]()},
		"_loadUndef":   {Constant, 0, pushes, nil},
		"_loadNil":     {Hole, 0, pushes, nil},
		"_dup":         {Duplicate, 0, pushes, nil},
		"dupN":         {Duplicate, 0, pushes, unsigned},
		"rdupN":        {StoreBelow, 0, noEffect, unsigned},
		"_pop":         {Pop, 0, pops, nil},
		"_endVariadic": {DropSecond, 0, binary, nil},

		"loadStack":       {LoadSlot, AfterArguments, pushes, signed},
		"loadStackLex":    {LoadSlot, AfterArguments | Checked, pushes, signed},
		"loadStack1":      {LoadSlot, 0, pushes, signed},
		"loadStack1Lex":   {LoadSlot, Checked, pushes, signed},
		"loadThisStack":   {LoadSlot, Checked | IsThis, pushes, nil},
		"storeStack":      {StoreSlot, AfterArguments, unary, signed},
		"storeStackP":     {StoreSlot, AfterArguments | Discard, unary, signed},
		"storeStackLex":   {StoreSlot, AfterArguments | Checked, unary, signed},
		"storeStackLexP":  {StoreSlot, AfterArguments | Checked | Discard, unary, signed},
		"storeStack1":     {StoreSlot, 0, unary, signed},
		"storeStack1P":    {StoreSlot, Discard, unary, signed},
		"storeStack1Lex":  {StoreSlot, Checked, unary, signed},
		"storeStack1LexP": {StoreSlot, Checked | Discard, unary, signed},
		"initStackP":      {StoreSlot, AfterArguments | Discard, unary, signed},
		"initStack1P":     {StoreSlot, Discard, unary, signed},
		"loadStash":       {LoadScoped, 0, pushes, unsigned},
		"loadStashLex":    {LoadScoped, Checked, pushes, unsigned},
		"loadThisStash":   {LoadScoped, Checked | IsThis, pushes, unsigned},
		"storeStash":      {StoreScoped, 0, unary, unsigned},
		"storeStashP":     {StoreScoped, Discard, unary, unsigned},
		"storeStashLex":   {StoreScoped, Checked, unary, unsigned},
		"storeStashLexP":  {StoreScoped, Checked | Discard, unary, unsigned},
		"initStash":       {StoreScoped, 0, unary, unsigned},
		"initStashP":      {StoreScoped, Discard, unary, unsigned},

		"loadDynamic":       {LoadGlobal, Jumps, pushes, global},
		"loadDynamicRef":    {LoadGlobal, Tolerant, pushes, global},
		"loadDynamicCallee": {LoadGlobal, Callee, pushes, global},
		"_loadGlobalObject": {Plain, 0, pushes, nil},
		"bindGlobal":        {DeclareGlobals, 0, noEffect, nil},
		"initGlobalP":       {Plain, 0, pops, nil},
		"_boxThis":          {BoxThis, 0, noEffect, nil},
		"resolveThisStack":  {ResolveThis, 0, noEffect, nil},
		"resolveThisStash":  {ResolveThis, InScope, noEffect, unsigned},
		"_loadCallee":       {LoadCallee, 0, pushes, nil},
		"_loadNewTarget":    {LoadNewTarget, 0, pushes, nil},
		"_loadSuper":        {LoadSuper, 0, pushes, nil},
		"_saveResult":       {SaveResult, 0, pops, nil},
		"_loadResult":       {LoadResult, 0, pushes, nil},
		"_clearResult":      {Plain, 0, noEffect, nil},

		// References, which some assignments keep on a stack of their own.
		"resolveVar1":        {Plain, 0, noEffect, nil},
		"resolveVar1Strict":  {Plain, 0, noEffect, nil},
		"getPropRef":         {ReferToProperty, 0, pops, identifier},
		"getPropRefStrict":   {ReferToProperty, 0, pops, identifier},
		"getPrivateRefRes":   {Plain, 0, pops, nil},
		"_getElemRef":        {Plain, 0, Effect{2, 0}, nil},
		"_getElemRefStrict":  {Plain, 0, Effect{2, 0}, nil},
		"_getValue":          {Plain, 0, pushes, nil},
		"_putValue":          {Plain, 0, unary, nil},
		"_putValueP":         {Plain, 0, pops, nil},
		"_initValueP":        {Plain, 0, pops, nil},
		"_popRef":            {Plain, 0, noEffect, nil},
		"resolveMixed":       {Plain, InScope, noEffect, reflect.TypeFor[scopedReferenceOperands]()},
		"resolveMixedStack":  {Plain, InSlot, noEffect, nil},
		"resolveMixedStack1": {Plain, InSlot, noEffect, nil},

		"_add":           {Add, 0, binary, nil},
		"_sub":           {Subtract, 0, binary, nil},
		"_mul":           {Multiply, 0, binary, nil},
		"_div":           {Divide, 0, binary, nil},
		"_mod":           {Remainder, 0, binary, nil},
		"_exp":           {Power, 0, binary, nil},
		"_and":           {BitAnd, 0, binary, nil},
		"_or":            {BitOr, 0, binary, nil},
		"_xor":           {BitXor, 0, binary, nil},
		"_sal":           {ShiftLeft, 0, binary, nil},
		"_sar":           {ShiftRight, 0, binary, nil},
		"_shr":           {ShiftRightUnsigned, 0, binary, nil},
		"_bnot":          {BitNot, 0, unary, nil},
		"_neg":           {Negate, 0, unary, nil},
		"_inc":           {Increment, 0, unary, nil},
		"_dec":           {Decrement, 0, unary, nil},
		"_plus":          {ToNumber, 0, unary, nil},
		"_toNumber":      {ToNumeric, 0, unary, nil},
		"_toString":      {ToString, 0, unary, nil},
		"_toPropertyKey": {ToPropertyKey, 0, unary, nil},
		"concatStrings":  {Concatenate, 0, pushes, signed},
		"_not":           {Not, 0, unary, nil},
		"_typeof":        {TypeOf, 0, unary, nil},
		"_op_lt":         {Less, 0, binary, nil},
		"_op_lte":        {LessOrEqual, 0, binary, nil},
		"_op_gt":         {Greater, 0, binary, nil},
		"_op_gte":        {GreaterOrEqual, 0, binary, nil},
		"_op_eq":         {LooselyEqual, 0, binary, nil},
		"_op_neq":        {LooselyEqual, Negated, binary, nil},
		"_op_strict_eq":  {StrictlyEqual, 0, binary, nil},
		"_op_strict_neq": {StrictlyEqual, Negated, binary, nil},
		"_op_instanceof": {InstanceOf, 0, binary, nil},
		"_op_in":         {In, 0, binary, nil},
		"privateInRes":   {Plain, 0, unary, nil},

		"getProp":                 {GetProperty, 0, unary, identifier},
		"getPropCallee":           {GetProperty, Callee, unary, identifier},
		"_getElem":                {GetElement, 0, binary, nil},
		"_getKey":                 {GetElement, 0, binary, nil},
		"_getElemCallee":          {GetElement, Callee, binary, nil},
		"_getElemKeepKey":         {GetElementKeepingKey, 0, Effect{2, 3}, nil},
		"getPropRecv":             {GetSuperProperty, 0, binary, identifier},
		"getPropRecvCallee":       {GetSuperProperty, Callee, binary, identifier},
		"getPrivatePropRes":       {GetPrivate, 0, unary, private},
		"getPrivatePropResCallee": {GetPrivate, Callee, unary, private},
		"setProp":                 {SetProperty, 0, binary, identifier},
		"setPropP":                {SetProperty, Discard, binary, identifier},
		"setPropStrict":           {SetProperty, Strict, binary, identifier},
		"setPropStrictP":          {SetProperty, Strict | Discard, binary, identifier},
		"_setElem":                {SetElement, 0, ternary, nil},
		"_setElemP":               {SetElement, Discard, ternary, nil},
		"_setElemStrict":          {SetElement, Strict, ternary, nil},
		"_setElemStrictP":         {SetElement, Strict | Discard, ternary, nil},
		"setPrivatePropRes":       {SetPrivate, 0, binary, private},
		"setPrivatePropResP":      {SetPrivate, Discard, binary, private},
		"deleteProp":              {DeleteProperty, 0, unary, identifier},
		"deletePropStrict":        {DeleteProperty, Strict, unary, identifier},
		"_deleteElem":             {DeleteElement, 0, binary, nil},
		"_deleteElemStrict":       {DeleteElement, Strict, binary, nil},
		"_checkObjectCoercible":   {RequireObjectCoercible, 0, unary, nil},
		"_createDestructSrc":      {Shuffle, 0, pushes, nil},
		"_copyRest":               {CopyRest, 0, pushes, nil},

		"_newObject":           {NewObject, 0, pushes, nil},
		"putProp":              {InitProperty, 0, binary, identifier},
		"definePropKeyed":      {DefineProperty, 0, binary, identifier},
		"defineMethodKeyed":    {DefineMethod, 0, binary, reflect.TypeFor[keyedMethodOperands]()},
		"defineProp":           {Plain, 0, ternary, nil},
		"_definePropNamed":     {Plain, 0, ternary, nil},
		"defineMethod":         {Plain, 0, ternary, nil},
		"defineGetter":         {Plain, 0, ternary, nil},
		"defineSetter":         {Plain, 0, ternary, nil},
		"defineGetterKeyed":    {Plain, 0, binary, nil},
		"defineSetterKeyed":    {Plain, 0, binary, nil},
		"_setProto":            {Plain, 0, binary, nil},
		"_copySpread":          {SpreadProperties, 0, binary, nil},
		"newArray":             {NewArray, 0, pushes, unsigned},
		"_pushArrayItem":       {AppendElement, 0, binary, nil},
		"_pushArraySpread":     {AppendSpread, 0, binary, nil},
		"newRegexp":            {NewRegExp, 0, pushes, reflect.TypeFor[regExpOperands]()},
		"getTaggedTmplObject":  {NewTemplateObject, 0, pushes, reflect.TypeFor[TemplateOperands]()},
		"createArgsMapped":     {NewArguments, Mapped, pushes, unsigned},
		"createArgsUnmapped":   {NewArguments, 0, pushes, unsigned},
		"createArgsRestStack":  {NewRest, 0, pushes, signed},
		"_createArgsRestStash": {NewRest, InScope, pushes, nil},

		"newFunc":            {NewFunction, 0, pushes, function},
		"newAsyncFunc":       {NewFunction, Async, pushes, reflect.TypeFor[struct{ functionOperands }]()},
		"newGeneratorFunc":   {NewFunction, Generator, pushes, reflect.TypeFor[struct{ functionOperands }]()},
		"newArrowFunc":       {NewFunction, Arrow, pushes, reflect.TypeFor[arrowOperands]()},
		"newAsyncArrowFunc":  {NewFunction, Arrow | Async, pushes, reflect.TypeFor[struct{ arrowOperands }]()},
		"newMethod":          {NewFunction, Method, pushes, method},
		"newAsyncMethod":     {NewFunction, Method | Async, pushes, reflect.TypeFor[struct{ methodOperands }]()},
		"newGeneratorMethod": {NewFunction, Method | Generator, pushes, reflect.TypeFor[struct{ methodOperands }]()},

		"newClass":            {NewClass, 0, Effect{0, 2}, reflect.TypeFor[ClassOperands]()},
		"newDerivedClass":     {NewClass, Derived, Effect{1, 2}, reflect.TypeFor[struct{ ClassOperands }]()},
		"newStaticFieldInit":  {NewStaticInitializer, 0, pushes, reflect.TypeFor[StaticOperands]()},
		"initStaticElements":  {RunStaticInitializer, 0, ternary, reflect.TypeFor[StaticNames]()},
		"defineComputedKey":   {DefineComputedKey, 0, pops, signed},
		"loadComputedKey":     {LoadComputedKey, 0, pushes, signed},
		"definePrivateMethod": {DefinePrivateMethod, 0, pops, privateMethod},
		"definePrivateGetter": {DefinePrivateMethod, Getter, pops, reflect.TypeFor[struct{ privateMethodOperands }]()},
		"definePrivateSetter": {DefinePrivateMethod, Setter, pops, reflect.TypeFor[struct{ privateMethodOperands }]()},
		"definePrivateProp":   {DefinePrivateField, 0, binary, reflect.TypeFor[struct{ idx int }]()},
		"popPrivateEnv":       {Plain, 0, noEffect, nil},

		"call":                    {Call, 0, binary, unsigned},
		"_callVariadic":           {Call, Variadic, binary, nil},
		"callEval":                {CallEval, 0, binary, unsigned},
		"callEvalStrict":          {CallEval, Strict, binary, unsigned},
		"_callEvalVariadic":       {CallEval, Variadic, binary, nil},
		"_callEvalVariadicStrict": {CallEval, Strict | Variadic, binary, nil},
		"_new":                    {New, 0, unary, unsigned},
		"_newVariadic":            {New, Variadic, unary, nil},
		"superCall":               {CallSuper, 0, pushes, unsigned},
		"_superCallVariadic":      {CallSuper, Variadic, pushes, nil},
		"_startVariadic":          {StartVariadic, 0, pushes, nil},
		"_pushSpread":             {Spread, 0, unary, nil},
		"_ret":                    {Return, 0, pops, nil},
		"cret":                    {Return, InScope, pops, unsigned},
		"yieldMarker":             {Yield, 0, unary, reflect.TypeFor[yieldOperands]()},

		"enterFuncStashless": {EnterFunction, 0, noEffect, reflect.TypeFor[plainEntryOperands]()},
		"enterFunc":          {EnterFunction, InScope, noEffect, reflect.TypeFor[scopedEntryOperands]()},
		"enterFunc1":         {EnterFunction, InScope | Checked, noEffect, reflect.TypeFor[checkedEntryOperands]()},
		"enterFuncBody":      {EnterBlock, 0, noEffect, reflect.TypeFor[bodyOperands]()},
		"enterBlock":         {EnterBlock, 0, noEffect, reflect.TypeFor[blockOperands]()},
		"enterCatchBlock":    {EnterBlock, InScope, noEffect, reflect.TypeFor[blockOperands]()},
		"leaveBlock":         {LeaveBlock, 0, noEffect, reflect.TypeFor[leaveOperands]()},
		"copyStash":          {CopyScope, 0, noEffect, nil},
		"_enterWith":         {EnterWith, 0, pops, nil},
		"_leaveWith":         {LeaveWith, 0, noEffect, nil},

		"jump":      {Jump, 0, noEffect, offset},
		"jne":       {JumpIfFalse, 0, pops, offset},
		"jneP":      {JumpIfFalse, Discard, pops, offset},
		"jeq":       {JumpIfTrue, 0, pops, offset},
		"jeqP":      {JumpIfTrue, Discard, pops, offset},
		"jdef":      {JumpIfDefined, 0, pops, offset},
		"jdefP":     {JumpIfDefined, Discard, pops, offset},
		"jcoalesc":  {JumpUnlessNullish, 0, pops, offset},
		"jcoalescP": {JumpUnlessNullish, Discard, pops, offset},
		"jopt":      {JumpOverChain, 0, noEffect, offset},
		"joptc":     {JumpOverChain, Callee, noEffect, offset},
		"joptdel":   {JumpOverDelete, 0, noEffect, offset},
		"joptdelc":  {JumpOverDelete, 0, noEffect, offset},
		"joptdelP":  {JumpOverDelete, 0, noEffect, offset},
		"joptdelcP": {JumpOverDelete, 0, noEffect, offset},

		"try":                 {Try, 0, noEffect, reflect.TypeFor[TryOperands]()},
		"leaveTry":            {LeaveTry, 0, noEffect, nil},
		"enterFinally":        {EnterFinally, 0, noEffect, nil},
		"leaveFinally":        {LeaveFinally, Jumps, noEffect, nil},
		"_throw":              {Throw, Jumps, pops, nil},
		"throwConst":          {ThrowConstant, Jumps, noEffect, reflect.TypeFor[struct{ v any }]()},
		"_throwAssignToConst": {ThrowConstant, Jumps | Checked, noEffect, nil},

		"_enumerate":         {BeginForIn, 0, pops, nil},
		"_iterate":           {BeginForOf, 0, unary, nil},
		"_iterateP":          {BeginForOf, Discard, unary, nil},
		"enumNext":           {NextOrJump, 0, noEffect, offset},
		"iterNext":           {NextOrJump, 0, noEffect, offset},
		"_enumGet":           {LoadLoopValue, 0, pushes, nil},
		"iterGetNextOrUndef": {NextOrUndefined, 0, pushes, nil},
		"_newArrayFromIter":  {CollectRest, 0, pushes, nil},
		"_enumPop":           {EndIteration, 0, noEffect, nil},
		"_enumPopClose":      {CloseIteration, 0, noEffect, nil},
		"_iterateAsyncP":     {BeginForAwait, 0, pops, nil},
		"_asyncIterNext":     {AwaitNext, 0, pushes, nil},
		"asyncIterStep":      {AwaitedOrJump, 0, pops, offset},
		"asyncIterClose":     {AwaitCloseOrJump, 0, pushes, offset},
		"_checkObjectP":      {Plain, 0, pops, nil},
	}
}
