package live

import (
	"unsafe"

	"github.com/gomut/gomut/internal/wire"
)

// The state of the process. It is set before any mutated package is initialised.
var (
	// header is the header of block. Until there is a block it points to detached, and never is nil, because the Go runtime
	// calls into some packages, and so perhaps into Step, before any package is initialised.
	header   = &detached
	detached wire.Header

	block    *wire.Block // nil unless the driver started this process or an ancestor
	isOwner  bool        // the driver started this very process, which is not a test's child
	mutant   string      // the ID of the mutant to activate, or ""
	probed   [][]Site    // in a probe, the sites of each registered package
	numSites uint32      // the number of sites registered so far

	exit func(code int) // set in start.go
)

// Step counts one loop iteration, backward jump or call, by which the driver recognises an endless loop. Outside a probe,
// the driver turns counting on only once a process has run suspiciously long, so most processes never pay for the write.
//
// Goroutines that shared one counter would slow each other down. Each has a stack of its own, so a hash of a local
// variable's address spreads them over the counters. The hash drops the bits that vary within the smallest stack, 2 KiB, and
// multiplies by the golden ratio (Fibonacci hashing). The function must stay small enough to be inlined.
func Step() {
	if h := header; h.Counting {
		const smallestStackBits, goldenRatio = 11, 0x9e3779b9
		var local byte
		h.Counters[uint32(uintptr(unsafe.Pointer(&local))>>smallestStackBits)*goldenRatio>>(32-wire.CounterBits)].Steps++
	}
}

// Generated code uses these aliases, because the user's package may have redeclared uint32 or bool.
type (
	Owners = []uint32
	Switch = bool
)

// Register announces a package's mutants, and activates the process's mutant if it is one of them.
//
// The parameter pkg is the part of the package's IDs before the hyphen, and table holds the part after it for each site in
// turn. The site with index i lies in the function with the number owners[i]. A function runs its schemata if its element of
// hot is set, and its original body otherwise. The result means nothing; it lets generated code call Register in a
// variable's initialiser.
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

// startProbing makes a package's sites record marks, in the cells from first on, and makes all its functions run their
// schemata.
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
