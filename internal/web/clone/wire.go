package clone

// This file names the parts of V8's serialization format, in which a message can
// be stored or sent to another process, a real Node included.

// A Dialect is one of the two ways in which Node writes typed arrays.
type Dialect uint8

const (
	// Stored is the dialect of v8.serialize.
	Stored Dialect = iota
	// Channel is the dialect of a child process's advanced serialization.
	Channel
)

const wireVersion = 15

const (
	tagVersion     = 0xff
	tagPadding     = 0
	tagHole        = '-'
	tagUndefined   = '_'
	tagNull        = '0'
	tagTrue        = 'T'
	tagFalse       = 'F'
	tagInt32       = 'I'
	tagUint32      = 'U'
	tagDouble      = 'N'
	tagBigInt      = 'Z'
	tagUTF8        = 'S'
	tagLatin1      = '"'
	tagUTF16       = 'c'
	tagReference   = '^'
	tagObject      = 'o'
	tagObjectEnd   = '{'
	tagSparse      = 'a'
	tagSparseEnd   = '@'
	tagDense       = 'A'
	tagDenseEnd    = '$'
	tagDate        = 'D'
	tagTrueBox     = 'y'
	tagFalseBox    = 'x'
	tagNumberBox   = 'n'
	tagBigIntBox   = 'z'
	tagStringBox   = 's'
	tagRegExp      = 'R'
	tagMap         = ';'
	tagMapEnd      = ':'
	tagSet         = '\''
	tagSetEnd      = ','
	tagArrayBuffer = 'B'
	tagView        = '\\'
	tagError       = 'r'
	tagErrorEnd    = '.'
)

// regExpFlags has each flag at the index of its bit.
const regExpFlags = "gimyusldv"

// Within an error, a letter gives its class or introduces a property.
var (
	errorClasses = [...]letterName{
		{'E', "EvalError"}, {'R', "RangeError"}, {'F', "ReferenceError"},
		{'S', "SyntaxError"}, {'T', "TypeError"}, {'U', "URIError"},
	}
	errorProperties = [...]letterName{{'m', "message"}, {'s', "stack"}, {'c', "cause"}}
)

type letterName struct {
	letter byte
	name   string
}

// viewClasses is indexed by the number that stands for each class.
var viewClasses = [...]viewClass{
	{"Int8Array", 1}, {"Uint8Array", 1}, {"Uint8ClampedArray", 1}, {"Int16Array", 2}, {"Uint16Array", 2},
	{"Int32Array", 4}, {"Uint32Array", 4}, {"Float32Array", 4}, {"Float64Array", 8}, {"DataView", 1},
	{"Buffer", 1}, {"BigInt64Array", 8}, {"BigUint64Array", 8},
}

type viewClass struct {
	name     string
	itemSize int
}
