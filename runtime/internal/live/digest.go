//go:build gomut_injected && (linux || darwin)

package live

import "unsafe"

// A digester hashes variables with all that they point to. Two states that a program could tell apart get different
// digests. Equal states nearly always get the same one, also in different processes, because no address goes into it.
// Where they do not, the cost is only that more tests are run.
//
// No other goroutine may be running, and the garbage collector must be off.
type digester struct {
	sum uint64

	// Each object is hashed once, for the first variable that leads to it. Any pointer to it counts as its label,
	// so that the digests also show which pointers are equal.
	labels    map[object]uint64
	nextLabel uint64
	queue     []object // those that have a label and are still to be hashed

	copies []*[2]any // of the entries of each sync.Map, kept here so that they lie in the heap and cannot move
	roles  map[*rtype]role
	work   uintptr // roughly, in bytes
}

// An object is some values in a row. Without a type it is one whole allocation of the heap.
type object struct {
	value
	count uintptr
}

// The bounds on the work for one snapshot, which keep it to some tens of milliseconds.
const (
	maxWork    = 64 << 20
	objectWork = 256
)

// A role says what to do with a struct of the standard library whose fields would mislead.
type role uint8

const (
	plainStruct role = iota + 1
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

// static hashes an address in the binary itself, which the system may load anywhere.
func (d *digester) static(address uintptr) { d.add(address - uintptr(unsafe.Pointer(&localLocation))) }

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

// untyped hashes an allocation as a conservative collector would scan it: each word that points into the heap is
// taken for a pointer. That sees all that the typed way sees, and more, such as the random seed of a map.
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
	pkg, name, r := typePackage(t), typeName(t), plainStruct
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

// pool hashes the items of a sync.Pool, whichever processor has them. An item that was put back dirty
// reaches the next test that takes it.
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

// An entry is one of a map's. Entries are hashed by rank, since maps are iterated at random.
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

// sortByRank is Shell's sort, since package slices cannot be imported.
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
