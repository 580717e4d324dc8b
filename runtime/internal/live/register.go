package live

import (
	"unsafe"

	"github.com/gomut/gomut/internal/wire"
)

// The state of the process. It is set before any mutated package is initialised.
var (
	// header is never nil, since the runtime calls into some packages before initialisation.
	header   = &detached
	detached wire.Header

	block    *wire.Block // nil unless the driver started this process or an ancestor
	isOwner  bool
	mutant   string
	probed   [][]Site
	numSites uint32

	exit func(code int)
)

// Step counts one loop round, backward jump or call. The driver asks for the count only once a
// process runs suspiciously long, so most never pay for the write.
//
// Each goroutine has a stack of its own, so a hash of a local's address spreads the goroutines over the counters.
// The function must stay small enough to be inlined.
func Step() {
	if h := header; h.Counting {
		const smallestStackBits, goldenRatio = 11, 0x9e3779b9
		var local byte
		h.Counters[uint32(uintptr(unsafe.Pointer(&local))>>smallestStackBits)*goldenRatio>>(32-wire.CounterBits)].Steps++
	}
}

// These stand for types whose own names the user's package may have redeclared.
type (
	Owners = []uint32
	Switch = bool
)

// Register announces a package's mutants. The table holds the hash of each site in turn.
// A function runs its schemata, and not its original body, if hot[owners[i]] is set for a site i in it.
func Register(pkg, table string, sites []Site, owners Owners, hot []Switch) bool {
	first := numSites
	numSites += uint32(len(sites))
	if block != nil && block.Probe {
		startProbing(first, sites, hot)
		if isOwner && block.Trace {
			Event(wire.PackageRecord, int64(first), pkg+table)
		}
	}
	if mutant == "" || mutant[:wire.PackageHashLen] != pkg {
		return true
	}
	for i := range sites {
		if table[i*wire.SiteHashLen:][:wire.SiteHashLen] == mutant[wire.PackageHashLen+1:] {
			sites[i].state = active
			hot[owners[i]] = true
			header.Activated = true
			return true
		}
	}
	fail("names no mutant that is compiled into its package; the code may have changed, or the mutant " +
		"needs other --operators or a rebuild. Run 'gomut list', or 'gomut show " + mutant + "'")
	return false
}

func startProbing(first uint32, sites []Site, hot []Switch) {
	for i := range sites {
		sites[i] = Site{probing, first + uint32(i)}
	}
	for i := range hot {
		hot[i] = true
	}
	probed = append(probed, sites)
	block.Sites = max(block.Sites, numSites)
}

// selectMutant takes the mutant from the driver if there is one, else from the environment.
func selectMutant(environ []string) {
	if block == nil {
		mutant = lookup(environ, wire.MutantVar)
	} else if block.Mutant[0] != 0 {
		mutant = string(block.Mutant[:])
	}
	if mutant != "" && !isID(mutant) {
		fail("is not a mutant's ID. Unset it, or take an ID from 'gomut list'")
	}
}

func lookup(environ []string, name string) string {
	for _, entry := range environ {
		if len(entry) > len(name) && entry[:len(name)] == name && entry[len(name)] == '=' {
			return entry[len(name)+1:]
		}
	}
	return ""
}

func isID(s string) bool {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if i == wire.PackageHashLen {
			if c != '-' {
				return false
			}
		} else if (c < '0' || c > '9') && (c < 'a' || c > 'z') {
			return false
		}
	}
	return len(s) == wire.IDLen
}

func fail(problem string) {
	println("gomut: " + wire.MutantVar + "=" + mutant + " " + problem + ".")
	exit(2)
}
