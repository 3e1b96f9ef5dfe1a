package zlib

import (
	_ "embed"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// constantTable has a name and a value on each line, as the C libraries number them.
//
//go:embed constants.txt
var constantTable string

func addConstants(r *jsbind.Realm, exports *jsbind.Object) {
	constants := r.CreateObject(nil)
	for line := range strings.Lines(constantTable) {
		name, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		value := r.String(number).ToNumber()
		jsbind.DefineConstant(constants, name, value)
		if !strings.HasPrefix(name, "BROTLI") { // older code finds these on the module itself
			jsbind.DefineHidden(exports, name, value)
		}
	}
	jsbind.DefineConstant(exports, "constants", constants)

	codes := r.NewObject()
	for name := range strings.FieldsSeq("Z_OK Z_STREAM_END Z_NEED_DICT Z_ERRNO Z_STREAM_ERROR Z_DATA_ERROR Z_MEM_ERROR Z_BUF_ERROR Z_VERSION_ERROR") {
		jsbind.Define(codes, name, constants.Get(name))
		jsbind.Define(codes, constants.Get(name).String(), r.String(name))
	}
	jsbind.DefineConstant(exports, "codes", r.Invoke(r.Intrinsic("Object"), "freeze", codes))
}
