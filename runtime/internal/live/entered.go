package live

import "github.com/gomut/gomut/internal/wire"

// Flags holds a flag for each function of a package. The function sets its flag, by calling [Use], when it is entered.
type Flags = []Switch

var numFunctions uint32

// RegisterFunctions announces a package's functions, whose names are the lines of names. It points *flags into the memory
// that is shared with the driver, so that the driver can read the flags even if the process crashes.
func RegisterFunctions(path, names string, flags *Flags) bool {
	first := numFunctions
	if block == nil || int(first)+len(*flags) > wire.MaxFunctions {
		return false
	}
	numFunctions += uint32(len(*flags))
	*flags = block.Entered[first:numFunctions]
	block.Functions = max(block.Functions, numFunctions)
	if isOwner && block.Trace {
		Event(wire.FunctionsRecord, int64(first), path+"\n"+names)
	}
	return true
}

// ReportEntered reports the functions that were entered since it was last called.
func ReportEntered() {
	var buffer [1024]byte
	text := buffer[:0]
	for i, entered := range block.Entered[:numFunctions] {
		if entered {
			block.Entered[i] = false
			text = append(text, byte(i), byte(i>>8), byte(i>>16), byte(i>>24))
		}
	}
	if len(text) > 0 {
		Event(wire.EnteredRecord, 0, string(text))
	}
}
