//go:build gomut_injected && (linux || darwin)

package live

import "unsafe"

// This package cannot import reflect, so this file repeats what it needs of the layouts in internal/abi, runtime and
// sync. They are those of Go 1.26 and 1.27. The wrapper leaves this file out for any other version.

const wordSize = unsafe.Sizeof(uintptr(0))

// at returns a pointer to the T at an address. The garbage collector is off while such pointers are in use.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// An rtype is an abi.Type.
type rtype struct {
	size, pointerBytes uintptr
	hash               uint32
	flags              uint8
	_, _               uint8
	kindBits           uint8
	_, _               uintptr
	nameOffset         int32
	_                  int32
}

// The kinds of type that can hold a pointer, with the values that abi.Kind gives them.
const (
	kindArray = 17 + iota
	kindChan
	kindFunc
	kindInterface
	kindMap
	kindPointer
	kindSlice
	kindString
	kindStruct
	kindUnsafePointer
)

func (t *rtype) kind() uint8 { return t.kindBits & 31 }

// isDirect reports whether an interface holds a value of this type directly in its data word, rather than a pointer to the
// value. It reads the flag abi.TFlagDirectIface.
func (t *rtype) isDirect() bool { return t.flags&(1<<5) != 0 }

// details returns the address of what follows the common part in the descriptor of each kind of type.
func (t *rtype) details() uintptr { return uintptr(unsafe.Pointer(t)) + unsafe.Sizeof(*t) }

// elem returns the type of the elements of an array, channel, pointer or slice, or that of a map's keys.
func (t *rtype) elem() *rtype { return *at[*rtype](t.details()) }

func (t *rtype) mapValue() *rtype  { return *at[*rtype](t.details() + wordSize) }
func (t *rtype) arrayLen() uintptr { return *at[uintptr](t.details() + 2*wordSize) }
func (t *rtype) hasMethods() bool  { return len(*at[[]byte](t.details() + wordSize)) > 0 }
func (t *rtype) fields() []field   { return *at[[]field](t.details() + wordSize) }

// A field is an abi.StructField.
type field struct {
	encodedName *[2]byte // a byte of flags, then the name's length (one byte if below 128), then the name
	typ         *rtype
	offset      uintptr
}

func (f field) name() string {
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(f.encodedName), 2)), f.encodedName[1]&127)
}

// A value is a place in memory and the type of what lies there.
type value struct {
	typ     *rtype
	address uintptr
}

// pointee returns what the pointer in an interface points to.
func pointee(pointer any) value {
	words := (*[2]uintptr)(unsafe.Pointer(&pointer))
	return value{at[rtype](words[0]).elem(), words[1]}
}

// field returns a struct's field. It panics if there is none of that name.
func (v value) field(name string) value {
	for _, f := range v.typ.fields() {
		if f.name() == name {
			return value{f.typ, v.address + f.offset}
		}
	}
	panic("no field " + name + " in " + typeName(v.typ))
}

// word returns the first machine word of the value, which for a pointer, map, channel or function is an address.
func (v value) word() uintptr { return *at[uintptr](v.address) }

// dynamic returns the value that an interface holds. Its type is nil if there is none.
func (v value) dynamic() value {
	typ, data := v.word(), v.address+wordSize
	if typ == 0 {
		return value{}
	}
	if v.typ.hasMethods() {
		typ = *at[uintptr](typ + wordSize) // The first word points to an abi.ITab, whose second word is the type.
	}
	if !at[rtype](typ).isDirect() {
		data = *at[uintptr](data)
	}
	return value{at[rtype](typ), data}
}

type sliceHeader struct{ data, length, capacity uintptr }

// A channel is the start of a runtime.hchan.
type channel struct {
	length, capacity, buffer uintptr
	_                        uint16
	closed                   uint32
	timer                    uintptr
	_, _                     uintptr
	first                    uintptr // the index of the next element to be received
}

// A timer is the start of a runtime.timer. The runtime puts one behind the two fields of a time.Timer or time.Ticker.
type timer struct {
	_            uintptr
	_            [4]uint8
	_, _         uint32
	when, period int64
}

// A poolShard is a sync.poolLocal: what a sync.Pool holds for one processor.
type poolShard struct {
	private any
	newest  *poolRing
	_       [128 - 3*wordSize]byte
}

// A poolRing is a sync.poolChainElt.
type poolRing struct {
	_        uint64
	items    []any
	_, older *poolRing
}

// A mapIterator is large enough for a maps.Iter, whose first two fields point to the current key and value. It hides the
// iterator's pointers from the garbage collector, which is safe because the map itself keeps their targets alive.
type mapIterator struct {
	key, value uintptr
	_          [16]uint64
}

//go:linkname startIterator internal/runtime/maps.(*Iter).Init
func startIterator(it *mapIterator, typ *rtype, m uintptr)

//go:linkname advance internal/runtime/maps.(*Iter).Next
func advance(it *mapIterator)

//go:linkname rangeSyncMap sync.(*Map).Range
func rangeSyncMap(m uintptr, visit func(key, value any) bool)

//go:linkname typeName runtime.rtype.string
func typeName(*rtype) string

//go:linkname typePackage runtime.rtype.pkgpath
func typePackage(*rtype) string

//go:linkname spanOfHeap runtime.spanOfHeap
func spanOfHeap(address uintptr) uintptr

//go:linkname findObject runtime.findObject
func findObject(address, _, _ uintptr) (base, span, index uintptr)

//go:linkname localLocation time.localLoc
var localLocation byte

// objectStart returns the start of the heap object that holds an address, or 0 if the address is not in the heap.
func objectStart(address uintptr) uintptr {
	if spanOfHeap(address) == 0 { // For some such addresses, findObject would end the process.
		return 0
	}
	start, _, _ := findObject(address, 0, 0)
	return start
}

// objectSize returns the size of the heap object at start. It finds the end by a binary search with objectStart, to avoid
// depending on the layout of the runtime's spans.
func objectSize(start uintptr) uintptr {
	inside, outside := uintptr(0), wordSize
	for objectStart(start+outside) == start {
		inside, outside = outside, 2*outside
	}
	for outside-inside > wordSize {
		if middle := (inside + outside) / 2; objectStart(start+middle) == start {
			inside = middle
		} else {
			outside = middle
		}
	}
	return outside
}
