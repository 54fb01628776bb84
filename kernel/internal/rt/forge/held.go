package forge

import (
	"reflect"
	"unsafe"
)

// channel begins the run-time's record of a channel.
type channel struct {
	length, capacity uint
	buffer           unsafe.Pointer
}

// ChannelBuffer returns the ring of a channel's elements, in which free places
// are zero. It gives nothing if the record isn't laid out as expected.
func ChannelBuffer(v reflect.Value) (buffer unsafe.Pointer, capacity int) {
	c := (*channel)(v.UnsafePointer())
	if c == nil || v.Cap() == 0 || c.capacity != uint(v.Cap()) {
		return nil, 0
	}
	return c.buffer, v.Cap()
}

// Retype gives v another type of the same kind and layout.
func Retype(v *reflect.Value, t reflect.Type) { (*value)(unsafe.Pointer(v)).typ = headerOf(t) }
