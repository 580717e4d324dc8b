package sandbox

// These are assumed where the system does not report its limits.
const (
	assumedMemory    = 4 << 30
	assumedProcesses = 1024
)

// Capacity returns the bytes of memory, and the number of processes, that this machine or its container has to give.
func Capacity() (memory uint64, processes int) {
	memory, processes = capacity()
	return max(memory, 1), max(processes, 1)
}
