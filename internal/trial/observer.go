package trial

import (
	"sync/atomic"

	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// An observer gathers the events that the monitor reports during one trial.
type observer struct {
	worker  *Worker
	request Request

	effects      Effects
	sockets      socketUse
	clashed      bool     // another trial asked for one of its fixed ports meanwhile
	binders      []string // the tests that asked for a fixed port without having the turn
	denials      []denial
	writtenLinks []string    // the originals of what it tried to change through the copy's links
	linksFiles   bool        // it gave one of the user's files another name, under which reads are not recognised
	heldBack     atomic.Bool // it is Isolated, and has tried to share something
}

// maxRecorded bounds each list of an observer, since a mutant may repeat itself without end.
const maxRecorded = 1000

// observe takes in an event, and reports whether the call behind it may go on.
func (o *observer) observe(e sandbox.Event) bool {
	if o.request.Isolated && o.wouldShare(e) {
		o.heldBack.Store(true)
		return false
	}
	o.record(e)
	return true
}

// wouldShare reports whether an event touches something that another worker can see.
func (o *observer) wouldShare(e sandbox.Event) bool {
	switch e.Kind {
	case sandbox.Write:
		return !o.worker.pool.isHarmless(e.Path)
	case sandbox.Bind, sandbox.Connect:
		return !o.sockets.listened[e.Port]
	default:
		return e.Kind == sandbox.OtherSocket || e.Kind == sandbox.Unread
	}
}

func (o *observer) record(e sandbox.Event) {
	w := o.worker
	switch e.Kind {
	case sandbox.Program:
		o.effects.Children = true
		o.effects.RunsGo = o.effects.RunsGo || isGo(e.Path)
	case sandbox.Write:
		o.effects.SharesState = o.effects.SharesState || o.wouldShare(e)
		o.noteLink(e)
	case sandbox.DeniedWrite:
		o.deny(e)
		o.noteLink(e)
	case sandbox.ModeChange:
		w.pool.modes.protect(e.Path)
		o.noteLink(e)
	case sandbox.Link:
		_, inCopy := w.tree.Original(e.Named)
		o.linksFiles = o.linksFiles || inCopy || !w.pool.isOwn(w, e.Named)
	case sandbox.Bind:
		if o.sockets.bind(e.Port) && !hasTurn(w.Block()) {
			w.pool.ports.claim(e.Port, o)
			o.binders = appendNew(o.binders, runningTest(w.Block()))
		}
	case sandbox.Listen:
		o.sockets.listen(e.Port)
	case sandbox.Connect:
		o.sockets.connect(e.Port)
	case sandbox.OtherSocket:
		o.sockets.other = true
	case sandbox.Unread: // The exit says that the trial was not monitored.
	}
}

func (o *observer) noteLink(e sandbox.Event) {
	if original, inCopy := o.worker.tree.Original(e.Named); inCopy && len(o.writtenLinks) < maxRecorded {
		o.writtenLinks = append(o.writtenLinks, original)
	}
}

// isOwn reports whether a path lies in the directories that gomut has made for itself or for a worker.
func (p *Pool) isOwn(w *Worker, path string) bool {
	return fspath.Within(path, p.sandbox.Dir, w.runner.Temp)
}
