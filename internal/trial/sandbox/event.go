package sandbox

// An Event is something that a process, or one of its descendants, is about to do that may affect the world outside it. What it
// does within the runner's own directories is no event, unless the kind says otherwise.
type Event struct {
	Kind EventKind
	// Path is absolute and free of symbolic links. Named is the same file as the process named it, made absolute.
	Path, Named string
	Port        int
}

// An EventKind says what an Event is.
type EventKind int

// The kinds of Event.
const (
	Program     EventKind = iota + 1 // it has started the program at Path, which is not the command's own
	Write                            // it creates, changes or removes Path, and is allowed to
	DeniedWrite                      // it tries to write to Path, and nothing but the sandbox stops it
	ModeChange                       // it changes the mode of Path, which the sandbox does not prevent
	Link                             // it makes a link to Named, wherever that is
	Bind                             // it asks for Port, and does not leave the choice to the system
	Listen                           // it listens on Port
	Connect                          // it connects to Port, on any host
	OtherSocket                      // it uses a socket that is neither for TCP nor a file of its own
	Unread                           // it makes a call whose arguments the system does not let gomut read
)
