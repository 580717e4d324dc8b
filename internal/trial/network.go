package trial

import "github.com/gomut/gomut/internal/wire"

// Network is what a process has done with sockets.
type Network struct {
	// Private says that it is known to have talked to nobody but itself, as with package httptest.
	Private bool
	Ports   map[int]bool // on which it has listened
	// PortBusy says that it asked for a port that another process held.
	PortBusy bool
}

func readNetwork(b *wire.Block) Network {
	n := Network{Private: b.SocketsWatched && b.InputsLen <= wire.MaxInputBytes}
	for record := range wire.Records(b.InputLog()) {
		switch port := int(record.Number); record.Kind {
		case wire.ListenRecord:
			if n.Ports == nil {
				n.Ports = map[int]bool{}
			}
			n.Ports[port] = true
		case wire.ConnectRecord:
			n.Private = n.Private && n.Ports[port]
		case wire.OtherSocketRecord:
			n.Private = false
		}
	}
	return n
}
