package engine

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

// errorFrames returns where an error keeps its stack, or nil for other objects.
func errorFrames(object *goja.Object) *[]goja.StackFrame {
	if failure := objectOfKind[errorObject](object, kinds.failure); failure != nil {
		return &failure.stack
	}
	return nil
}

// withholdStack stops goja from formatting the stack of a new error.
func withholdStack(failure *goja.Object) {
	objectOfKind[errorObject](failure, kinds.failure).stackPropAdded = true
}

// placeOf returns the code that a frame runs, which is nil for a native function,
// and where the frame keeps the index of its instruction.
func placeOf(frame *goja.StackFrame) (*program, *int) {
	f := (*stackFrame)(unsafe.Pointer(frame))
	return f.prg, &f.pc
}

// suspendedFrame returns the frame of the async function that a promise job has
// resumed, and that has since reached another await.
func (r *Realm) suspendedFrame() (frame goja.StackFrame, found bool) {
	if runner := r.reflectMachine().FieldByName("curAsyncRunner"); !runner.IsNil() {
		saved, f := fieldIn[callFrame](runner.Elem(), "gen", "ctx", "context"), (*stackFrame)(unsafe.Pointer(&frame))
		f.prg, f.pc, found = saved.prg, saved.pc, saved.prg != nil
	}
	return frame, found
}

// installProfileTracker gives a runtime a tracker that goja's process-wide profiler
// knows nothing of, and returns its parts.
func (r *Realm) installProfileTracker() (state *int32, count *int, frames []goja.StackFrame) {
	tracker := reflect.New(r.reflectMachine().FieldByName("profTracker").Type().Elem()).Elem()
	machineOf(r.vm).profTracker = tracker.Addr().UnsafePointer()
	return fieldIn[int32](tracker, "req"), fieldIn[int](tracker, "numFrames"), fieldIn[[64]goja.StackFrame](tracker, "frames")[:]
}
