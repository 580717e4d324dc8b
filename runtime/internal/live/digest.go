//go:build gomut_injected && (linux || darwin)

package live

import "unsafe"

// A digester hashes variables with all that they point to. Two states that a program could tell apart get different digests.
// Equal states nearly always get the same digest, even in different processes, because no address goes into it. If equal
// states do get different digests, the only cost is that more tests are run.
//
// No other goroutine may be running, and the garbage collector must be off.
type digester struct {
	sum uint64 // the hash of the current variable so far

	// Each object is hashed once, for the first variable that leads to it, and gets a number, its label. A pointer is hashed
	// as the label of its object, and not as an address. So the digests also show which pointers are equal.
	labels    map[object]uint64
	nextLabel uint64
	queue     []object // the objects that have a label and are still to be hashed

	copies []*[2]any // copies of the entries of each sync.Map, kept here so that they lie in the heap and cannot move
	roles  map[*rtype]role
	work   uintptr // the work done so far, roughly in bytes hashed; see maxWork
}

// An object is what a pointer or a slice leads to: count consecutive values of one type. If its type is nil, it is one whole
// allocation in the heap, whose type is unknown.
type object struct {
	value
	count uintptr
}

// maxWork bounds the work for one snapshot, which keeps it to some tens of milliseconds. Each object or map entry counts as
// objectWork, besides its bytes.
const (
	maxWork    = 64 << 20
	objectWork = 256
)

// A role says how to hash a struct. Some structs of the standard library need special treatment, because hashing their
// fields would either miss their contents or include bookkeeping that differs between equal states.
type role uint8

const (
	ordinaryStruct role = iota + 1 // hashed field by field
	runtimeOwned
	atomicPointer
	syncMap
	syncPool
	timeTimer
)

func mix(sum, word uint64) uint64 {
	sum = (sum ^ word) * 0x9e3779b97f4a7c15
	return sum ^ sum>>29
}

func hashText(sum uint64, text string) uint64 {
	sum = mix(sum, uint64(len(text)))
	for ; len(text) >= 8; text = text[8:] {
		sum = mix(sum, uint64(text[0])|uint64(text[1])<<8|uint64(text[2])<<16|uint64(text[3])<<24|
			uint64(text[4])<<32|uint64(text[5])<<40|uint64(text[6])<<48|uint64(text[7])<<56)
	}
	for i := range len(text) {
		sum = mix(sum, uint64(text[i]))
	}
	return sum
}

func memory(address, size uintptr) string { return unsafe.String(at[byte](address), size) }

// digest returns the digest of one variable. It panics with a string if that cannot be done.
func (d *digester) digest(name string, v value) uint64 {
	d.sum, d.nextLabel = 1, hashText(1, name)
	d.follow(object{v, 1})
	// A queue, unlike recursion, needs no deep stack for a long list.
	for i := 0; i < len(d.queue); i++ {
		if o := d.queue[i]; o.typ == nil {
			d.untyped(o.address)
		} else {
			d.values(o.value, o.count)
		}
	}
	d.queue = d.queue[:0]
	return d.sum
}

func (d *digester) add(word uintptr) { d.sum = mix(d.sum, uint64(word)) }

func (d *digester) spend(work uintptr) {
	d.work += work
	if d.work > maxWork {
		panic("it leads to too much memory")
	}
}

func (d *digester) bytes(address, size uintptr) {
	d.spend(size)
	d.sum = hashText(d.sum, memory(address, size))
}

// label hashes an object's label, and reports whether the object is new.
func (d *digester) label(o object) bool {
	label, seen := d.labels[o]
	if !seen {
		d.spend(objectWork)
		d.nextLabel++
		label = d.nextLabel
		d.labels[o] = label
	}
	d.sum = mix(d.sum, label)
	return !seen
}

// follow hashes a pointer to an object.
func (d *digester) follow(o object) {
	switch {
	case o.address == 0:
		d.add(0)
	case o.address == uintptr(unsafe.Pointer(&localLocation)):
		d.add(1) // Package time loads the local zone when it first needs it, which no program can notice.
	case d.label(o):
		d.queue = append(d.queue, o)
	}
}

// static hashes an address in the binary itself. The system may load the binary anywhere, so it hashes the distance from a
// fixed variable of the binary.
func (d *digester) static(address uintptr) { d.add(address - uintptr(unsafe.Pointer(&localLocation))) }

// values hashes count consecutive values, starting with first.
func (d *digester) values(first value, count uintptr) {
	if first.typ.pointerBytes == 0 && (count != 1 || first.typ.kind() != kindStruct) {
		d.bytes(first.address, count*first.typ.size)
		return
	}
	for i := range count {
		d.value(value{first.typ, first.address + i*first.typ.size})
	}
}

func (d *digester) value(v value) {
	d.spend(4 * wordSize)
	switch v.typ.kind() {
	case kindArray:
		d.values(value{v.typ.elem(), v.address}, v.typ.arrayLen())
	case kindChan:
		d.channel(v)
	case kindFunc:
		// A closure lies in the heap, with the variables that it has captured. Any other function is only its code.
		if !d.followUntyped(v.word()) && v.word() != 0 {
			d.static(v.word())
		}
	case kindInterface:
		d.dynamic(v.dynamic())
	case kindMap:
		d.goMap(v)
	case kindPointer:
		d.pointer(v.typ.elem(), v.word())
	case kindSlice:
		// The elements past the length count too, since slicing again brings them back.
		slice := at[sliceHeader](v.address)
		d.add(slice.length)
		d.add(slice.capacity)
		d.follow(object{value{v.typ.elem(), slice.data}, slice.capacity})
	case kindString:
		text := *at[string](v.address)
		d.bytes(uintptr(unsafe.Pointer(unsafe.StringData(text))), uintptr(len(text)))
	case kindStruct:
		d.structure(v)
	case kindUnsafePointer:
		if !d.followUntyped(v.word()) && v.word() != 0 {
			panic("it leads to an unsafe pointer out of the heap")
		}
	default:
		d.bytes(v.address, v.typ.size)
	}
}

// dynamic hashes the type and the value that an interface holds.
func (d *digester) dynamic(v value) {
	if v.typ == nil {
		d.add(0)
		return
	}
	d.add(uintptr(v.typ.hash))
	d.add(uintptr(v.typ.nameOffset))
	if v.typ.isDirect() || v.typ.pointerBytes == 0 || v.typ.kind() == kindString {
		d.value(v)
	} else {
		d.follow(object{v, 1})
	}
}

func (d *digester) pointer(elem *rtype, address uintptr) {
	if address != 0 && elem.kind() == kindStruct && d.roleOf(elem) == runtimeOwned {
		d.static(address) // This is the descriptor of a type or a function, which never changes.
	} else {
		d.follow(object{value{elem, address}, 1})
	}
}

// followUntyped hashes a pointer to memory of unknown type, and reports whether that is in the heap.
func (d *digester) followUntyped(address uintptr) bool {
	start := objectStart(address)
	if start == 0 {
		d.add(0)
		return false
	}
	d.add(address - start + 1)
	d.follow(object{value: value{address: start}})
	return true
}

// untyped hashes an allocation of unknown type, as a conservative garbage collector would scan it: each word that points
// into the heap is taken for a pointer. That misses nothing that hashing by type would see, but it also includes what a
// program cannot see, such as the random seed of a map.
func (d *digester) untyped(start uintptr) {
	size := objectSize(start)
	d.spend(4 * size)
	for address := start; address < start+size; address += wordSize {
		if word := *at[uintptr](address); !d.followUntyped(word) {
			d.add(word)
		}
	}
}

func (d *digester) roleOf(t *rtype) role {
	if known := d.roles[t]; known != 0 {
		return known
	}
	const generic = "atomic.Pointer["
	pkg, name, r := typePackage(t), typeName(t), ordinaryStruct
	switch {
	case pkg == "runtime" && (name == "runtime.Cleanup" || name == "runtime.Func"), pkg == "reflect" && name == "reflect.rtype",
		pkg == "internal/abi", pkg == "internal/poll" && name == "poll.pollDesc":
		r = runtimeOwned
	case pkg == "sync/atomic" && len(name) > len(generic) && name[:len(generic)] == generic:
		r = atomicPointer
	case pkg == "sync" && name == "sync.Map":
		r = syncMap
	case pkg == "internal/sync" && name != "sync.Mutex":
		panic("it leads to a " + name + ", whose nodes are larger than their types say")
	case pkg == "sync" && name == "sync.Pool":
		r = syncPool
	case pkg == "time" && (name == "time.Timer" || name == "time.Ticker"):
		r = timeTimer
	}
	d.roles[t] = r
	return r
}

func (d *digester) structure(v value) {
	switch d.roleOf(v.typ) {
	case runtimeOwned: // It holds only addresses and serial numbers.
	case atomicPointer:
		// Its first field, of type [0]*T, says what its unsafe pointer points to.
		d.pointer(v.typ.fields()[0].typ.elem().elem(), v.field("v").word())
	case syncMap:
		d.syncMap(v)
	case syncPool:
		d.pool(v)
	case timeTimer:
		// The second field is a bool that says whether the runtime made the value. Only then does a timer follow it in
		// memory.
		if madeByRuntime := v.typ.fields()[1]; *at[bool](v.address + madeByRuntime.offset) {
			d.timer(v.address + v.typ.size)
		}
		d.value(v.field("C"))
	default:
		for _, f := range v.typ.fields() {
			d.value(value{f.typ, v.address + f.offset})
		}
	}
}

// timer hashes when a timer will fire, which is zero once it is stopped.
func (d *digester) timer(address uintptr) {
	t := at[timer](address)
	d.sum = mix(mix(d.sum, uint64(t.when)), uint64(t.period))
}

func (d *digester) channel(v value) {
	if v.word() == 0 {
		d.add(0)
		return
	}
	if !d.label(object{value{v.typ, v.word()}, 0}) {
		return
	}
	c, elem := at[channel](v.word()), v.typ.elem()
	d.add(c.capacity)
	d.add(c.length)
	d.add(uintptr(c.closed))
	if c.timer != 0 {
		d.timer(c.timer)
	}
	for i := range c.length {
		d.value(value{elem, c.buffer + (c.first+i)%c.capacity*elem.size})
	}
}

// pool hashes the items of a sync.Pool, whichever processor holds them. They matter because an item that a test puts back
// without resetting it reaches the next test that takes it.
func (d *digester) pool(v value) {
	d.value(v.field("New"))
	item := func(item *any) {
		if *item != nil {
			d.value(pointee(item))
		}
	}
	for _, generation := range [...]string{"local", "victim"} {
		for i := range v.field(generation + "Size").word() {
			shard := at[poolShard](v.field(generation).word() + i*unsafe.Sizeof(poolShard{}))
			item(&shard.private)
			for ring := shard.newest; ring != nil; ring = ring.older {
				for j := range ring.items {
					item(&ring.items[j])
				}
			}
		}
	}
}

// An entry is a key and its value in a map. Maps are iterated in random order, so the entries are sorted by rank, a hash of
// the key, before they are hashed.
type entry struct {
	rank       uint64
	key, value value
}

func (d *digester) goMap(v value) {
	if v.word() == 0 {
		d.add(0)
		return
	}
	if !d.label(object{value{v.typ, v.word()}, 0}) {
		return
	}
	var entries []entry
	it := new(mapIterator)
	startIterator(it, v.typ, v.word())
	for advance(it); it.key != 0; advance(it) {
		d.spend(objectWork)
		entries = append(entries, entry{key: value{v.typ.elem(), it.key}, value: value{v.typ.mapValue(), it.value}})
	}
	d.entries(entries)
}

func (d *digester) syncMap(v value) {
	var entries []entry
	rangeSyncMap(v.address, func(key, value any) bool {
		d.spend(objectWork)
		pair := &[2]any{key, value}
		d.copies = append(d.copies, pair)
		entries = append(entries, entry{key: pointee(&pair[0]), value: pointee(&pair[1])})
		return true
	})
	d.entries(entries)
}

func (d *digester) entries(entries []entry) {
	for i := range entries {
		entries[i].rank = rank(1, entries[i].key)
	}
	sortByRank(entries)
	d.add(uintptr(len(entries)))
	for _, e := range entries {
		d.value(e.key)
		d.value(e.value)
	}
}

// rank hashes a key as == sees it, without following pointers.
func rank(sum uint64, key value) uint64 {
	switch key.typ.kind() {
	case kindString:
		return hashText(sum, *at[string](key.address))
	case kindInterface:
		if held := key.dynamic(); held.typ != nil {
			return rank(mix(sum, uint64(held.typ.hash)), held)
		}
	case kindStruct:
		for _, f := range key.typ.fields() {
			sum = rank(sum, value{f.typ, key.address + f.offset})
		}
	case kindArray:
		for i := range key.typ.arrayLen() {
			sum = rank(sum, value{key.typ.elem(), key.address + i*key.typ.elem().size})
		}
	default:
		return hashText(sum, memory(key.address, key.typ.size))
	}
	return sum
}

// sortByRank sorts entries by rank. It is a Shell sort, written out because package slices cannot be imported.
func sortByRank(entries []entry) {
	gap := 1
	for gap < len(entries)/3 {
		gap = 3*gap + 1
	}
	for ; gap > 0; gap /= 3 {
		for i := gap; i < len(entries); i++ {
			for j := i; j >= gap && entries[j].rank < entries[j-gap].rank; j -= gap {
				entries[j], entries[j-gap] = entries[j-gap], entries[j]
			}
		}
	}
}
